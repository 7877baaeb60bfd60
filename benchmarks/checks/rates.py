"""The share of cases that the rules get right."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.checks.halves import Case, Half, written_by_people
from pipeline.checks import Finding, RuleSettings, check, check_phrase
from pipeline.text.normalise import normalise, normalise_phrases

_POLITE_CAMPAIGN = RuleSettings.from_json({"polite": {"level": "off"}})


class Rate(NamedTuple):
    name: str
    total: int
    wrong: list[str]

    @property
    def share(self) -> float:
        return 1 - len(self.wrong) / self.total


def _has_error(findings: Sequence[Finding]) -> bool:
    return any(finding.level == "error" for finding in findings)


_EXPECTATIONS: list[tuple[str, str, Callable[[Sequence[Finding]], bool]]] = [
    ("form mistakes with an error", "form", _has_error),
    ("guideline breaches with a finding", "guideline", bool),
    ("guideline breaches with no error", "guideline", lambda findings: not _has_error(findings)),
    ("ordinary phrases with no error", "ordinary", lambda findings: not _has_error(findings)),
    ("ordinary phrases with no finding", "ordinary", lambda findings: not findings),
]


def rates_on_cases(cases: Sequence[Case]) -> dict[str, Rate]:
    rates = {}
    for name, group, is_right in _EXPECTATIONS:
        members = [case for case in cases if case.group == group]
        wrong = [case for case in members if not is_right(check_phrase(case.slot, normalise(case.phrase)))]
        rates[name] = Rate(name, len(members), [f"{case.slot}: {case.phrase}" for case in wrong])
    return rates


def rates_on_peoples_rows(data: Path, which: Half) -> dict[str, Rate]:
    """Most of these rows are in polite style, so that rule is off where warnings count."""
    rows = [normalise_phrases(row) for row in written_by_people(data, which)]
    phrases = [item for row in rows for item in row.by_slot().items()]
    blocked = [row.sentence for row in rows if _has_error(check(row))]
    warned = [f"{slot}: {phrase}" for slot, phrase in phrases if check_phrase(slot, phrase, _POLITE_CAMPAIGN)]
    rates = (
        Rate("rows with no error", len(rows), blocked),
        Rate("phrases with no finding", len(phrases), warned),
    )
    return {rate.name: rate for rate in rates}
