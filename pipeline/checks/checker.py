"""Runs the rules on a phrase, and keeps one finding for each mistake."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pipeline.checks.parsed import Parsed, Span
from pipeline.checks.rule import Finding, Level, Rule
from pipeline.checks.rules import RULES
from pipeline.checks.rules.length import EMPTY, MAX_LENGTH, TOO_LONG
from pipeline.checks.settings import RuleSetting, RuleSettings
from pipeline.checks.word_index import WordIndex
from pipeline.text.normalise import normalise
from pipeline.text.template import SLOTS, Phrases, Slot

_DEFAULTS = RuleSettings()


class _Hit(NamedTuple):
    rule: Rule
    level: Level | None  # None where the campaign lets it through
    span: Span


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class _CampaignRule:
    """A rule with one campaign's setting applied."""

    def __init__(self, rule: Rule, setting: RuleSetting) -> None:
        self.rule = rule
        self.level = None if setting.level == "off" else setting.level
        self.words = rule.words + setting.words
        # The campaign's own words outrank the default exceptions.
        exceptions = [text for text in rule.allowed if not any(word in text for word in setting.words)]
        allowed = sorted([*exceptions, *setting.allowed], key=len, reverse=True)
        self._allowed = re.compile("|".join(map(re.escape, allowed)) or "(?!)")

    def hits(self, text: str, spans: Iterable[Span]) -> Iterator[_Hit]:
        for span in spans:
            is_allowed = any(_overlap(span, word.span()) for word in self._allowed.finditer(text))
            yield _Hit(self.rule, None if is_allowed else self.level, span)


class _SlotChecker:
    def __init__(self, slot: Slot, settings: RuleSettings) -> None:
        rules = [_CampaignRule(rule, settings.of(rule.id)) for rule in RULES.values() if slot in rule.slots]
        self._rules = [(each.rule.id, each.rule.find, each) for each in rules if not each.rule.fixed]
        listed = [(each.rule, word) for each in rules for word in each.words]
        self._index = WordIndex((rule.id, word) for rule, word in listed if not rule.whole_phrase)
        self._whole_phrases: dict[str, list[str]] = {}
        for rule, word in listed:
            if rule.whole_phrase:
                self._whole_phrases.setdefault(word, []).append(rule.id)

    def hits(self, phrase: Parsed) -> list[_Hit]:
        listed = self._index.find(phrase)
        for rule_id in self._whole_phrases.get(phrase.text, ()):
            listed[rule_id] = [phrase.whole]
        hits: list[_Hit] = []
        for rule_id, find, rule in self._rules:
            if rule_id in listed:
                hits += rule.hits(phrase.text, listed[rule_id])
            if find and (spans := [*find(phrase)]):
                hits += rule.hits(phrase.text, spans)
        return hits


def _is_form(hit: _Hit) -> bool:
    return hit.rule.level == "error"


def _explains(earlier: _Hit, later: _Hit) -> bool:
    """Whether the later hit is the earlier one's mistake over again."""
    if earlier.rule is later.rule:
        return earlier.level is not None
    if _is_form(earlier) and _is_form(later):
        # A form mistake that the campaign lets through must not come back under the next rule's name.
        return earlier.level == "error" or _overlap(earlier.span, later.span)
    return earlier.level in ("error", later.level) and _overlap(earlier.span, later.span)


def _finding(phrase: Parsed, rule: Rule, level: Level, span: Span) -> Finding:
    fix = normalise(rule.fix(phrase, span) or "") if rule.fix else ""
    return Finding(phrase.slot, rule.id, level, rule.message, span, None if fix in ("", phrase.text) else fix)


_slot_checker = lru_cache(maxsize=96)(_SlotChecker)


@lru_cache(maxsize=50_000)
def _findings(slot: Slot, text: str, settings: RuleSettings) -> tuple[Finding, ...]:
    phrase = Parsed(slot, text)
    kept: list[_Hit] = []
    for hit in _slot_checker(slot, settings).hits(phrase):
        if not any(_explains(earlier, hit) for earlier in kept):
            kept.append(hit)
    return tuple([_finding(phrase, rule, level, span) for rule, level, span in kept if level])


def check_phrase(slot: Slot, phrase: str, settings: RuleSettings = _DEFAULTS) -> tuple[Finding, ...]:
    """The findings on one normalised phrase."""
    if not phrase:
        return (Finding(slot, EMPTY.id, "error", EMPTY.message, (0, 0)),)
    if len(phrase) > MAX_LENGTH:  # before it is tagged or cached, whatever its size
        return (Finding(slot, TOO_LONG.id, "error", TOO_LONG.message, (MAX_LENGTH, len(phrase))),)
    return _findings(slot, phrase, settings)


def check(phrases: Phrases, settings: RuleSettings = _DEFAULTS) -> list[Finding]:
    """The findings on a normalised caption, slot by slot."""
    return [
        finding
        for slot, phrase in zip(SLOTS, phrases, strict=True)
        for finding in check_phrase(slot, phrase, settings)
    ]
