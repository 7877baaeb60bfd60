"""Findings and risk for captions that are in no campaign, such as the rows of a file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pipeline.checks import Finding, RuleSettings, check
from pipeline.progress import Progress, silent
from pipeline.readers.captions import CaptionRow
from pipeline.risk.disagreement import WordWeights, sample_for_weights
from pipeline.risk.repeats import count_repeats
from pipeline.risk.score import Evidence, Risk, assess
from pipeline.text.normalise import normalise_phrases


def _rows_by(keys: Iterable[str]) -> list[list[int]]:
    """The row numbers that share each key. A row without one stands alone."""
    groups: dict[str | int, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        groups[key or index].append(index)
    return list(groups.values())


def check_rows(
    rows: Sequence[CaptionRow], settings: RuleSettings, progress: Progress = silent
) -> list[tuple[list[Finding], Risk]]:
    """For each row, in order. A file has no times and no worker's record, so those signs are absent."""
    captions = [normalise_phrases(row.phrases) for row in rows]
    weights = WordWeights.fit(sample_for_weights(captions))
    repeats: dict[int, int] = {}
    for own in _rows_by(row.worker for row in rows):
        repeats.update(zip(own, count_repeats([captions[index] for index in own]), strict=True))

    results: dict[int, tuple[list[Finding], Risk]] = {}
    for done, clip in enumerate(_rows_by(row.clip for row in rows)):
        findings = [check(captions[index], settings) for index in clip]
        evidence = []
        for index, found in zip(clip, findings, strict=True):
            errors = sum(finding.level == "error" for finding in found)
            evidence.append(Evidence(captions[index], errors, len(found) - errors, repeats=repeats[index]))
        results.update(zip(clip, zip(findings, assess(evidence, weights), strict=True), strict=True))
        if done % 500 == 0 or len(results) == len(rows):
            progress("Checking", len(results), len(rows))
    return [results[index] for index in range(len(rows))]
