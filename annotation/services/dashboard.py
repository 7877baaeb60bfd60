"""The dashboard's figures, all of one moment. They name nobody, so erasing a person leaves no name here."""

from collections import Counter, defaultdict
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count, Min, Q
from django.utils import timezone

from annotation.models import COUNTED, Assignment, Campaign, Caption, Clip, Membership, Status
from annotation.services import statements
from annotation.services.locking import snapshot
from annotation.services.tallies import every_caption, tally
from annotation.services.worker_figures import worker_figures
from pipeline.risk import LOW_RISK

# The pace, and who counts as still at work, go by this much of the past.
RECENT = timedelta(days=7)
DAYS_SHOWN = 180
LABELS_SHOWN = 150
MANY_SKIPS = 3
STUCK_CLIPS_SHOWN = 12


def dashboard_figures(campaign: Campaign) -> dict[str, Any]:
    now = timezone.now()
    with snapshot():
        return {
            **asdict(tally(campaign)),
            **_progress(campaign, now),
            **_pace(campaign, now),
            "backlog": _backlog(campaign, now),
            "workers": [asdict(worker) for worker in worker_figures(campaign)],
            "statement": [
                {"worker_id": line.worker_id}
                | {name: str(getattr(line, name)) for name in statements.FIGURES}
                for line in statements.open_lines(campaign)
            ],
        }


def _progress(campaign: Campaign, now: datetime) -> dict[str, Any]:
    """Captions beyond a clip's target make up for no other clip's."""
    target = campaign.captions_per_clip
    counted = every_caption(campaign).filter(status__in=COUNTED).values_list("clip", "status")
    written: Counter[int] = Counter()
    approved: Counter[int] = Counter()
    for clip, status, count in counted.annotate(Count("pk")):
        written[clip] += count
        approved[clip] += count * (status == Status.APPROVED)

    skipped, untakeable = _skipped_by_many(campaign), _captioned_by_everyone(campaign, now)
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    japanese, stuck, remaining = {}, defaultdict(list), 0
    clips = Clip.objects.filter(campaign=campaign).exclude(state=Clip.State.REMOVED).order_by("pk")
    rows = clips.annotate(playable=~Q(sha256="")).values_list("pk", "label", "label_ja", "state", "playable")
    for clip, label, label_ja, state, playable in rows.iterator(5000):
        missing = max(0, target - written[clip])
        figures = labels[label]
        figures["target"] += target
        figures["written"] += target - missing
        figures["approved"] += min(target, approved[clip])
        if label_ja:
            japanese[label] = label_ja
        remaining += missing * playable
        if state == Clip.State.REPORTED:
            stuck["reported"].append(clip)
        elif missing and not playable:
            stuck["no_video"].append(clip)
        elif missing and clip in skipped:
            stuck["skipped"].append(clip)
        elif missing and clip in untakeable:
            stuck["nobody_left"].append(clip)

    least_done_first = sorted(
        labels, key=lambda name: (labels[name]["written"] / labels[name]["target"], name)
    )
    return {
        "remaining": remaining,
        "labels": [
            {"name": name, "ja": japanese.get(name, ""), **labels[name]}
            for name in least_done_first[:LABELS_SHOWN]
        ],
        "other_labels": max(0, len(labels) - LABELS_SHOWN),
        "stuck": {why: {"count": len(ids), "clips": ids[:STUCK_CLIPS_SHOWN]} for why, ids in stuck.items()},
    }


def _skipped_by_many(campaign: Campaign) -> set[int]:
    # A clip that nobody else will take goes back to those who skipped it.
    was_skipped = Q(state=Assignment.State.SKIPPED) | Q(returned_after=Assignment.State.SKIPPED)
    skips = Assignment.objects.filter(was_skipped, clip__campaign=campaign)
    many = skips.values("clip").annotate(skips=Count("*")).filter(skips__gte=MANY_SKIPS)
    return set(many.values_list("clip", flat=True))


def _captioned_by_everyone(campaign: Campaign, now: datetime) -> set[int]:
    """Clips that already have a caption from each of the people who are still at work."""
    at_work = list(
        campaign.members.filter(claimed_at__gte=now - RECENT, standing=Membership.Standing.ACTIVE).exclude(
            batch_left=0
        )
    )
    if len(at_work) >= campaign.captions_per_clip:
        return set()
    theirs = Caption.objects.filter(worker__in=at_work, status__in=COUNTED)
    exhausted = theirs.values("clip").annotate(takers=Count("*")).filter(takers=len(at_work))
    return set(exhausted.values_list("clip", flat=True))


def _pace(campaign: Campaign, now: datetime) -> dict[str, Any]:
    """Of the captions that were written here: an import says nothing about how fast the work goes."""
    zone = ZoneInfo(campaign.time_zone)
    captions = every_caption(campaign).filter(batch=None)
    times = captions.values_list("created_at", flat=True).iterator(5000)
    by_day = Counter(moment.astimezone(zone).date() for moment in times)
    if not by_day:
        return {"days": [], "pace": 0}
    today = now.astimezone(zone).date()
    days = [today - timedelta(days=back) for back in range(min((today - min(by_day)).days + 1, DAYS_SHOWN))]
    kept = captions.aggregate(
        recent=Count("pk", filter=Q(status__in=COUNTED, created_at__gte=now - RECENT)),
        first=Min("created_at"),
    )
    # At least a day, or the first hour's pace would be taken to last day and night.
    span = max(timedelta(days=1), min(RECENT, now - kept["first"]))
    return {
        "days": [(day.isoformat(), by_day[day]) for day in reversed(days)],
        "pace": kept["recent"] / (span / timedelta(days=1)),
    }


def _backlog(campaign: Campaign, now: datetime) -> dict[str, int]:
    removed = Clip.objects.filter(campaign=campaign, state=Clip.State.REMOVED)
    pending = every_caption(campaign).filter(status=Status.PENDING).exclude(clip__in=removed)
    found = pending.aggregate(
        captions=Count("*"), risky=Count("pk", filter=Q(risk__gte=LOW_RISK)), oldest=Min("created_at")
    )
    oldest = found.pop("oldest") or now
    return found | {"oldest_days": max(0, (now - oldest).days)}
