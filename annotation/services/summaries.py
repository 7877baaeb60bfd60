"""Figures about a whole campaign that take too long for a page, so that a job keeps them ready."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, QuerySet

from annotation.models import COUNTED, Campaign, Caption, Summary
from annotation.services import jobs
from annotation.services.dashboard import dashboard_figures
from annotation.services.locking import changing, writing
from pipeline.spelling import spelling_variants
from pipeline.text.template import SLOTS

# The dashboard changes with every submit, so it rests between counts, which take a twentieth of the time.
REST_PER_SECOND_OF_COUNTING = 20
# Added to the rest while no change is known. Some figures move with time alone.
SHORTEST_REST = 3


@dataclass(frozen=True)
class Latest:
    figures: Any
    is_updating: bool
    counted_at: datetime | None = None
    # Set where the figures are known to be behind, but the job must rest before it counts again.
    seconds_until_recount: int | None = None

    @property
    def is_current(self) -> bool:
        return not (self.is_updating or self.seconds_until_recount)


def latest(campaign: Campaign, kind: jobs.Kind) -> Latest:
    """What the job last computed. If captions have changed since, the job is asked to run now."""
    summary = Summary.objects.filter(campaign=campaign, kind=kind.name).first()
    if summary and summary.as_of == _as_of(campaign, kind):
        return Latest(summary.figures, is_updating=False)
    _request(campaign, kind)
    return Latest(summary.figures if summary else None, is_updating=True)


def latest_dashboard(campaign: Campaign) -> Latest:
    """As `latest`. Figures from before a period was closed, or under other settings, would mislead."""
    summary = Summary.objects.filter(campaign=campaign, kind=jobs.DASHBOARD.name).first()
    figures = summary.figures if summary and summary.as_of == _as_of(campaign, jobs.DASHBOARD) else None
    if not figures:
        _request(campaign, jobs.DASHBOARD)
        return Latest(None, is_updating=True)
    counted_at, now = datetime.fromtimestamp(figures["counted_at"], UTC), time.time()
    has_changed = figures.get("data_version") != _get_data_version(campaign)
    remaining_seconds = figures["rests_until"] - SHORTEST_REST * has_changed - now
    if remaining_seconds <= 0 or figures["counted_at"] > now:
        _request(campaign, jobs.DASHBOARD)
        return Latest(figures, True, counted_at)
    return Latest(figures, False, counted_at, math.ceil(remaining_seconds) if has_changed else None)


def _request(campaign: Campaign, kind: jobs.Kind) -> None:
    if not jobs.find(kind, campaign.pk).exists():
        with changing(campaign):
            jobs.request(kind, campaign.pk)


def _as_of(campaign: Campaign, kind: jobs.Kind) -> list[Any]:
    """Values that move whenever the figures may have. Statistics ignore new captions, being pending."""
    if kind == jobs.DASHBOARD:
        pay = [campaign.periods.count(), f"{campaign.rate:.2f}", campaign.currency]
        return [*pay, campaign.time_zone, campaign.captions_per_clip]
    return [campaign.edition, _get_newest_id(campaign.captions.all()) if kind == jobs.SPELLINGS else 0]


def _get_data_version(campaign: Campaign) -> list[int]:
    """Values that move with every submit, decision, import, skip and logged change."""
    newest_ids = (_get_newest_id(rows.all()) for rows in (campaign.captions, campaign.log))
    return [campaign.edition, campaign.last_ticket, *newest_ids]


def _get_newest_id(rows: QuerySet[Any]) -> int:
    return rows.order_by("-pk").values_list("pk", flat=True).first() or 0


def refresh_statistics(campaign_id: int) -> bool:
    # Imported here so that a web server whose jobs run in Celery never loads pandas.
    from annotation.services.records import campaign_statistics

    return _refresh(campaign_id, jobs.STATISTICS, campaign_statistics)


def refresh_spellings(campaign_id: int) -> bool:
    return _refresh(campaign_id, jobs.SPELLINGS, _spellings)


def refresh_dashboard(campaign_id: int) -> bool:
    return _refresh(campaign_id, jobs.DASHBOARD, _timed_dashboard)


def _timed_dashboard(campaign: Campaign) -> dict[str, Any]:
    started, data_version = time.time(), _get_data_version(campaign)
    figures = dashboard_figures(campaign)
    rest = SHORTEST_REST + REST_PER_SECOND_OF_COUNTING * (time.time() - started)
    return figures | {"counted_at": started, "rests_until": time.time() + rest, "data_version": data_version}


def _refresh(campaign_id: int, kind: jobs.Kind, compute: Callable[[Campaign], Any]) -> bool:
    campaign = Campaign.objects.get(pk=campaign_id)
    values = {"as_of": _as_of(campaign, kind), "figures": compute(campaign)}
    with writing():
        Summary.objects.update_or_create(campaign=campaign, kind=kind.name, defaults=values)
    return False


def _spellings(campaign: Campaign) -> list[dict[str, Any]]:
    captions = Caption.objects.filter(campaign=campaign, status__in=COUNTED)
    return [
        {"slot": slot, "spellings": [asdict(spelling) for spelling in group]}
        for slot in SLOTS
        for group in spelling_variants(dict(captions.values_list(slot).annotate(n=Count("*"))))
    ]
