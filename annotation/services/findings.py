"""The checks, as a campaign has set them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from annotation.models import Campaign
from pipeline.checks import Finding, RuleSettings, check
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import Phrases


@dataclass(frozen=True)
class Checked:
    phrases: Phrases  # normalised
    findings: list[Finding]

    def refuse_errors(self, seen_warnings: Collection[str] | None = None) -> None:
        """`seen_warnings` are written `slot:rule`. Without them, every warning passes."""
        for finding in self.findings:
            is_new = seen_warnings is not None and f"{finding.slot}:{finding.rule}" not in seen_warnings
            if finding.level == "error" or is_new:
                raise PhraseErrors(self)


class PhraseErrors(Exception):
    """The findings kept the phrases from being stored."""

    def __init__(self, checked: Checked) -> None:
        self.checked = checked


def rule_settings(campaign: Campaign) -> RuleSettings:
    return RuleSettings.from_json(campaign.rule_settings)


def check_typed(campaign: Campaign, typed: Phrases) -> Checked:
    phrases = normalise_phrases(typed)
    return Checked(phrases, check(phrases, rule_settings(campaign)))


def rule_ids(findings: Iterable[Finding]) -> str:
    """The value of `Caption.rules`."""
    return "".join(f" {rule} " for rule in sorted({finding.rule for finding in findings}))
