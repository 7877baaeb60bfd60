"""A campaign's changes to the rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from pipeline.checks.rules import RULES
from pipeline.refusal import Refusal
from pipeline.text.normalise import normalise

LEVELS = ("error", "warning", "off")


@dataclass(frozen=True)
class RuleSetting:
    rule: str
    level: Literal["error", "warning", "off"]
    words: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleSettings:
    # A frozenset remembers its hash, and the settings are hashed for every phrase.
    changes: frozenset[RuleSetting] = frozenset()

    @classmethod
    def from_json(cls, data: Mapping[str, Any] | None) -> Self:
        """Read `{rule: {"level": …, "words": […], "allowed": […]}}`, where every key is optional."""
        changes = (_setting(rule, change) for rule, change in (data or {}).items())
        return cls(frozenset(change for change in changes if not RULES[change.rule].fixed))

    def of(self, rule: str) -> RuleSetting:
        default = RuleSetting(rule, RULES[rule].level)
        return next((change for change in self.changes if change.rule == rule), default)


def _setting(rule: str, change: Any) -> RuleSetting:
    if rule not in RULES:
        raise Refusal(f"There is no rule called {rule}. Choose from {', '.join(RULES)}.")
    if not isinstance(change, Mapping) or not set(change) <= {"level", "words", "allowed"}:
        raise Refusal(f"The settings of the rule {rule} may hold only level, words and allowed.")
    level = change.get("level", RULES[rule].level)
    if level not in LEVELS:
        raise Refusal(f"The rule {rule} has the level {level}. Choose from {', '.join(LEVELS)}.")
    return RuleSetting(rule, level, _words(rule, change, "words"), _words(rule, change, "allowed"))


def _words(rule: str, change: Mapping[str, Any], key: str) -> tuple[str, ...]:
    words = change.get(key, [])
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise Refusal(f"In the rule {rule}, {key} must be a list of words.")
    return tuple(sorted(set(map(normalise, words)) - {""}))
