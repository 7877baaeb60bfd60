"""Finds the words of every rule's list in one pass over a phrase."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pipeline.checks.parsed import Parsed, Span, can_end_a_clause
from pipeline.text.morphology import analyse


class _Entry(NamedTuple):
    rule: str
    word: str
    stem: str  # the part that inflection leaves alone
    base: str | None  # the final verb or adjective, if the word ends in one


@lru_cache(maxsize=20_000)
def _entry(rule: str, word: str) -> _Entry:
    for last in analyse(word)[-1:]:
        if last.kind in ("動詞", "形容詞") and can_end_a_clause(last) and len(last.surface) > 1:
            return _Entry(rule, word, word[:-1], last.base)
    return _Entry(rule, word, word, None)


def _end(entry: _Entry, phrase: Parsed, start: int) -> int | None:
    """Where the word ends, if it stands at `start` as a whole word, in any inflection."""
    end = start + len(entry.word)
    if phrase.text.startswith(entry.word, start) and phrase.is_boundary(end):
        return end
    if entry.base and phrase.text.startswith(entry.stem, start):
        for index, morpheme in enumerate(phrase.morphemes):
            first, last = phrase.span(index)
            if first < start + len(entry.stem) <= last and morpheme.base == entry.base:
                # A bare stem is some other word (the うま of うまごや), or begins a guess (楽しそう).
                return None if morpheme.form.startswith("語幹") else last
    return None


class WordIndex:
    """Whole words only: バカ is not found in バカンス, and かわいい is found in かわいく."""

    def __init__(self, words: Iterable[tuple[str, str]]) -> None:
        by_initial = defaultdict(list)
        for rule, word in sorted(words, key=lambda pair: -len(pair[1])):
            by_initial[word[0]].append(_entry(rule, word))
        self._by_initial = {
            initial: (tuple(entry.stem for entry in entries), entries)
            for initial, entries in by_initial.items()
        }

    def find(self, phrase: Parsed) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        text = phrase.text
        for start in phrase.starts:
            candidates = self._by_initial.get(text[start])
            if candidates and text.startswith(candidates[0], start):
                for entry in candidates[1]:
                    if end := _end(entry, phrase, start):
                        found.setdefault(entry.rule, []).append((start, end))
        return found
