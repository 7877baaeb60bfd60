"""What a rule is, and what it reports."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

from pipeline.checks.parsed import Parsed, Span
from pipeline.text.template import SLOTS, Slot

Level = Literal["error", "warning"]
Example = tuple[Slot, str]
Finder = Callable[[Parsed], Iterable[Span]]


@dataclass(frozen=True)
class Message:
    en: str
    ja: str

    def in_language(self, code: str) -> str:
        return self.ja if code.lower().startswith("ja") else self.en


class FindingJson(TypedDict):
    slot: str
    rule: str
    level: str
    message: str
    span: list[int]
    fix: str | None


@dataclass(frozen=True)
class Finding:
    slot: Slot
    rule: str
    level: Level
    message: Message
    span: Span  # in the normalised phrase
    fix: str | None = None  # the whole phrase after the one-key fix

    def as_json(self, language: str) -> FindingJson:
        return {
            "slot": self.slot,
            "rule": self.rule,
            "level": self.level,
            "message": self.message.in_language(language),
            "span": list(self.span),
            "fix": self.fix,
        }


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A rule fires on any of its `words` and wherever `find` points, unless an `allowed` word lies there."""

    id: str
    level: Level
    title: Message
    message: Message
    good: tuple[Example, ...]
    bad: tuple[Example, ...]
    slots: tuple[Slot, ...] = SLOTS
    words: tuple[str, ...] = ()
    whole_phrase: bool = False  # a word counts only when it is the whole phrase
    allowed: tuple[str, ...] = ()
    find: Finder | None = None
    fix: Callable[[Parsed, Span], str | None] | None = None
    fixed: bool = False  # no campaign can change it


def word_list(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def matches(pattern: str) -> Finder:
    """A finder for mistakes that show in the characters alone."""
    compiled = re.compile(pattern, re.VERBOSE)

    def find(phrase: Parsed) -> Iterable[Span]:
        if not compiled.search(phrase.text):  # the usual case, and cheaper than an empty finditer
            return ()
        return [match.span() for match in compiled.finditer(phrase.text)]

    return find
