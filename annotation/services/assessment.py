"""The job that builds sentences, and gives captions their findings and risk."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.models import COUNTED, Campaign, Caption
from annotation.services.bulk_sql import update_rows
from annotation.services.findings import rule_ids, rule_settings
from annotation.services.locking import changing, in_turns
from annotation.services.search import indexed_sentence
from pipeline.checks import Finding, RuleSettings, check
from pipeline.risk import Evidence, WordWeights, assess, sample_for_weights
from pipeline.text.template import SLOTS, Phrases

CAPTIONS_PER_RUN = 1000

_READ = (
    *("id", "version", "clip", "status", *SLOTS, "seconds", "repeats"),
    *("clip__seconds", "worker__reviewed", "worker__faulted"),
)


class _Assessed(NamedTuple):
    id: int
    sentence: str
    rules: str
    risk: float
    disagreement: float | None
    risk_reasons: str


@dataclass(frozen=True)
class _Fitted:
    weights: WordWeights
    until: int  # the caption id past which they are fitted again


_fitted: dict[tuple[int, str], _Fitted] = {}


def waiting(campaign: Campaign) -> QuerySet[Caption]:
    return Caption.objects.filter(campaign=campaign, assessed_under__lt=campaign.rules_version)


def assess_some(campaign_id: int) -> bool:
    """New and corrected captions come before those that only wait for changed rules."""
    campaign = Campaign.objects.get(pk=campaign_id)
    first = list(waiting(campaign).order_by("assessed_under").values_list("clip", "pk")[:CAPTIONS_PER_RUN])
    if not first:
        return False
    rules_version, rules = campaign.rules_version, rule_settings(campaign)
    weights = _word_weights(campaign, newest=max(pk for _, pk in first))
    # Whole clips, because a caption's risk depends on the others of its clip.
    captions = Caption.objects.filter(clip__in={clip for clip, _ in first}).order_by("clip")
    rows = list(captions.values_list(*_READ, named=True))
    by_clip = groupby(rows, attrgetter("clip"))
    assessed = [each for _, clip_rows in by_clip for each in _assess_clip(list(clip_rows), rules, weights)]
    versions = {row.id: row.version for row in rows}
    stored_count = 0
    # A clip can have any number of captions, so batches bound the SQL variables and the lock's duration.
    for batch in in_turns(assessed):
        with changing(campaign):
            current = Caption.with_hidden.filter(pk__in=[each.id for each in batch])
            # One that was corrected meanwhile still waits, and must not get the sentence of its old phrases.
            current_versions = dict(current.values_list("pk", "version"))
            unchanged = [each for each in batch if current_versions.get(each.id) == versions[each.id]]
            update_rows(Caption, _Assessed._fields[1:], unchanged, assessed_under=rules_version)
        stored_count += len(unchanged)
    return len(first) == CAPTIONS_PER_RUN or stored_count < len(assessed)


def _assess_clip(rows: list[Any], rules: RuleSettings, weights: WordWeights) -> Iterator[_Assessed]:
    findings = {row.id: check(Phrases(row.place, row.person, row.action), rules) for row in rows}
    evidence = {row.id: _evidence(row, findings[row.id]) for row in rows}
    counted = {row.id: evidence[row.id] for row in rows if row.status in COUNTED}
    risks = dict(zip(counted, assess(list(counted.values()), weights), strict=True))
    for pk, own in evidence.items():
        # A rejected or surplus caption is compared with the rest, but does not weigh on them.
        risk = risks.get(pk) or assess([*counted.values(), own], weights)[-1]
        disagreement = risk.disagreement if counted.keys() - {pk} else None
        sentence, reasons = indexed_sentence(own.phrases), " ".join(risk.reasons)
        yield _Assessed(pk, sentence, rule_ids(findings[pk]), risk.score, disagreement, reasons)


def _evidence(row: Any, findings: list[Finding]) -> Evidence:
    errors = sum(finding.level == "error" for finding in findings)
    return Evidence(
        Phrases(row.place, row.person, row.action),
        errors=errors,
        warnings=len(findings) - errors,
        seconds=row.seconds,
        clip_seconds=row.clip__seconds,
        repeats=row.repeats,
        reviewed=row.worker__reviewed or 0,
        faulted=row.worker__faulted or 0,
    )


def _word_weights(campaign: Campaign, newest: int) -> WordWeights:
    """Fitted on a sample, and again whenever the campaign has grown by half."""
    key = (campaign.pk, campaign.created_at.isoformat())
    if key not in _fitted or newest > _fitted[key].until:
        ids = list(Caption.objects.filter(campaign=campaign).values_list("pk", flat=True))
        texts = Caption.with_hidden.filter(pk__in=sample_for_weights(ids)).values_list(*SLOTS)
        _fitted[key] = _Fitted(WordWeights.fit(Phrases(*row) for row in texts), max(ids) + len(ids) // 2)
    return _fitted[key].weights
