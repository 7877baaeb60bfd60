"""Which clips a reviewer sees next: reported ones, then those with the riskiest unread captions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from annotation.models import Basis, Caption, Clip, Decision, Membership, ReviewLease, Status
from annotation.services.locking import changing
from annotation.services.review import reviewable

Kind = Decision.Kind

LEASE = timedelta(minutes=5)
# The clip on screen, and the next one to prefetch.
CLIPS_PER_REVIEWER = 2

# Clips that the reviewer has moved on from. Each maps to the id of the newest caption that its card showed,
# and is offered again once it has a newer one. With None it is never offered again.
type PassedClips = Mapping[int, int | None]


@dataclass(frozen=True)
class Queue:
    reviewer: Membership
    captions: QuerySet[Caption]
    # The statuses that `captions` can have, in the order in which they are offered.
    statuses: Sequence[str]
    with_reports: bool = False

    def count_captions(self) -> dict[str, int]:
        """Count the captions that the reviewer may decide, those of them leased to others, and their own."""
        is_own = Q(pk__in=[]) if self.reviewer.manages else Q(worker=self.reviewer)
        counts = self.captions.aggregate(
            total=Count("*"),
            own=Count("pk", filter=is_own),
            held=Count("pk", filter=~is_own & Q(clip__in=list(self._list_others_clips()))),
        )
        return {"waiting": counts["total"] - counts["own"], "held": counts["held"], "own": counts["own"]}

    def lease_clips(self, holding: Collection[int], passed: PassedClips) -> list[int]:
        """Renew the leases on `holding`, lease more up to `CLIPS_PER_REVIEWER`, and return the new clips."""
        campaign = self.reviewer.campaign
        excluded = {*holding, *_list_unchanged_clips(passed)}
        while True:
            # A search can be slow, so it runs before the lock, and again if another reviewer was quicker.
            candidates = self._iterate_candidates({*excluded, *self._list_others_clips()})
            found = list(islice(candidates, max(0, CLIPS_PER_REVIEWER - len(holding))))
            with changing(campaign):
                now, elsewhere = timezone.now(), set(self._list_others_clips())
                if elsewhere.intersection(found):
                    continue
                held = Clip.with_hidden.filter(campaign=campaign, pk__in=set(holding) - elsewhere)
                ReviewLease.objects.filter(reviewer__campaign=campaign).exclude(clip__in=elsewhere).delete()
                ReviewLease.objects.bulk_create(
                    ReviewLease(clip_id=clip_id, reviewer=self.reviewer, expires_at=now + LEASE)
                    for clip_id in [*held.values_list("pk", flat=True), *found]
                )
                return found

    def _list_others_clips(self) -> QuerySet[ReviewLease, int]:
        leases = ReviewLease.objects.filter(
            reviewer__campaign=self.reviewer.campaign_id, expires_at__gt=timezone.now()
        )
        return leases.exclude(reviewer=self.reviewer).values_list("clip", flat=True)

    def _iterate_candidates(self, excluded: set[int]) -> Iterator[int]:
        for source in self._iterate_sources():
            field = "pk" if source.model is Clip else "clip"
            clip_ids = source.values_list(field, flat=True)
            # Several at once, because the first few captions may all be of one clip.
            while batch := list(clip_ids.exclude(**{f"{field}__in": excluded})[:20]):
                excluded.update(batch)
                yield from dict.fromkeys(batch)

    def _iterate_sources(self) -> Iterator[QuerySet[Clip] | QuerySet[Caption]]:
        """Yield reported clips, unread captions, then read ones. One status at a time uses the risk index."""
        if self.with_reports:
            yield Clip.with_hidden.filter(campaign=self.reviewer.campaign_id, state=Clip.State.REPORTED)
        riskiest = reviewable(self.reviewer, self.captions).order_by("-risk")
        for status in self.statuses:
            yield riskiest.filter(status=status).exclude(basis=Basis.READ)
        for status in self.statuses:
            if status != Status.PENDING:
                yield riskiest.filter(status=status, basis=Basis.READ)


def _list_unchanged_clips(passed: PassedClips) -> list[int]:
    newest = dict(Caption.objects.filter(clip__in=passed).values_list("clip").annotate(Max("pk")))
    return [clip_id for clip_id, seen in passed.items() if seen is None or newest.get(clip_id, 0) <= seen]


def list_undoable(reviewer: Membership) -> QuerySet[Decision]:
    """Return the reviewer's decisions on single clips that have an effect to undo, the newest first."""
    changes_captions = Q(kind__in=[Kind.APPROVE, Kind.REJECT, Kind.CORRECT], changed__gt=0)
    has_effect = changes_captions | Q(kind__in=[Kind.KEEP_CLIP, Kind.REMOVE_CLIP])
    return reviewer.decisions.filter(has_effect, clip__isnull=False, undone_by=None).order_by("-pk")


def on_kept_clips(reviewer: Membership, captions: QuerySet[Caption]) -> QuerySet[Caption]:
    """Nobody needs to read the captions of a clip that was removed."""
    removed = Clip.with_hidden.filter(campaign=reviewer.campaign_id, state=Clip.State.REMOVED)
    return captions.exclude(clip__in=removed)
