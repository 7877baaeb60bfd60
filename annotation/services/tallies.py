"""How far a campaign has come."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Greatest

from annotation.models import COUNTED, Campaign, Caption, Clip, Status


@dataclass(frozen=True)
class Tally:
    """Of the clips that are not removed. Captions beyond one clip's target make up for no other clip's."""

    clips: int
    target: int
    written: int
    approved: int
    pending: int  # all that wait for review, beyond a target or not


def tally(campaign: Campaign) -> Tally:
    """Count the totals that the home page and the dashboard both show."""
    per_clip = campaign.captions_per_clip
    clips = Clip.objects.filter(campaign=campaign).exclude(state=Clip.State.REMOVED)
    removed = Clip.objects.filter(campaign=campaign, state=Clip.State.REMOVED)
    counted = Caption.objects.filter(status__in=COUNTED)
    statuses = Counter(dict(counted.filter(campaign=campaign).values_list("status").annotate(n=Count("*"))))
    statuses.subtract(dict(counted.filter(clip__in=removed).values_list("status").annotate(n=Count("*"))))
    # The index alone finds the few clips that can be over their target.
    by_clip = Caption.with_hidden.values("clip").annotate(row_count=Count("*"))
    crowded = clips.filter(pk__in=by_clip.filter(row_count__gt=per_clip).values("clip"))
    counts = (
        counted.filter(clip__in=crowded)
        .values("clip")
        .annotate(written_count=Count("*"), approved_count=Count("status", filter=Q(status=Status.APPROVED)))
    )
    excess = counts.aggregate(
        written=Sum(Greatest(F("written_count") - per_clip, 0)),
        approved=Sum(Greatest(F("approved_count") - per_clip, 0)),
    )
    clip_count = clips.count()
    return Tally(
        clips=clip_count,
        target=clip_count * per_clip,
        written=statuses.total() - int(excess["written"] or 0),
        approved=statuses[Status.APPROVED] - int(excess["approved"] or 0),
        pending=statuses[Status.PENDING],
    )


def every_caption(campaign: Campaign) -> QuerySet[Caption]:
    """For a pass over them all. The + 0 keeps the database off an index: a table is read faster in order."""
    return Caption.objects.alias(owner=F("campaign") + 0).filter(owner=campaign.pk)
