"""The checks on a caption's phrases. Errors block a submit; warnings go to the reviewer."""

from pipeline.checks.checker import check, check_phrase
from pipeline.checks.rule import Finding, Level, Message, Rule
from pipeline.checks.rules import RULES
from pipeline.checks.rules.length import MAX_LENGTH
from pipeline.checks.settings import RuleSettings

__all__ = [
    "MAX_LENGTH",
    "RULES",
    "Finding",
    "Level",
    "Message",
    "Rule",
    "RuleSettings",
    "check",
    "check_phrase",
]
