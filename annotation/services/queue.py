"""Which clips a worker gets next. docs/architecture.md explains the lanes, tickets and cursors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotation.models import Assignment, Campaign, Clip, Lane, Membership, Report
from annotation.models.campaigns import match_person
from annotation.services import gate, slots
from annotation.services.locking import changing
from annotation.services.prepared import Prepared, reload

State = Assignment.State

# The clip on screen, and the next one to prefetch.
LEASES_PER_WORKER = 2
EXPIRIES_PER_CLAIM = 10
RETURNABLE = (State.SKIPPED, State.REJECTED, State.SURPLUS, State.REPORTED)
QUEUE_FIELDS = ["retry_cursor", "fresh_cursor", "claimed_at", "answered_at", "batch_left"]


@dataclass
class Turn:
    """One request of a worker. `leases` is what they hold afterwards, the current one first."""

    now: datetime
    # The assignment that this request skipped, which its reply does not hand straight back.
    skipped: int | None = None
    leases: list[Assignment] = field(default_factory=list)


def claim(worker: Membership) -> list[Assignment]:
    with turn_of(worker) as turn:
        pass
    return turn.leases


def release_leases(worker: Membership) -> None:
    """Offer the clips that `worker` holds to others. Call it inside `changing`."""
    slots.release(worker.campaign, _held(worker.pk), State.EXPIRED)


@contextmanager
def turn_of(worker: Membership) -> Iterator[Turn]:
    """The block's changes and the claim that follows them are one commit."""
    with changing(worker.campaign):
        reload(worker)
        gate.refuse_obstacle(worker)
        turn = Turn(timezone.now())
        yield turn
        turn.leases = _top_up(worker, turn)
        worker.claimed_at = turn.now
        worker.save(update_fields=QUEUE_FIELDS)


def _top_up(worker: Membership, turn: Turn) -> list[Assignment]:
    now = turn.now
    leases = _renew_leases(worker, now)
    most = LEASES_PER_WORKER if worker.batch_left is None else min(LEASES_PER_WORKER, worker.batch_left)
    # A late caption can leave a crowd worker holding more than their batch has room for.
    slots.release(worker.campaign, leases[most:], State.EXPIRED)
    if not most or worker.campaign.state != Campaign.State.RUNNING:
        return []
    leases = leases[:most]
    slots.release(worker.campaign, _lapsed(worker.campaign_id, now), State.EXPIRED)
    for lane in Lane:
        leases += [_lease(worker, clip, now) for clip in _advance(worker, lane, most - len(leases))]
    if not leases:
        returning = _second_chances(worker, now).exclude(pk=turn.skipped or 0)
        leases = [_lease(worker, own.clip, now) for own in returning[:most]]
    return leases


@Prepared
def _lapsed(campaign_id: int, now: datetime) -> QuerySet[Assignment]:
    # Not a join, which SQLite would enter from the campaign and follow through all of its assignments.
    campaign = Subquery(Membership.objects.filter(pk=OuterRef("worker")).values("campaign"))
    lapsed = Assignment.objects.alias(campaign=campaign).filter(expires_at__lt=now, campaign=campaign_id)
    return lapsed.order_by("expires_at")[:EXPIRIES_PER_CLAIM]


@Prepared
def _held(worker_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(worker=worker_id, state=State.LEASED).order_by("leased_at", "pk")


def _renew_leases(worker: Membership, now: datetime) -> list[Assignment]:
    leases = _held(worker.pk)
    # Not on every submit, which would cost a write for the sake of a few seconds.
    if any(lease.expires_at and lease.expires_at < now + settings.DOKODARE_LEASE * 0.9 for lease in leases):
        held = Assignment.objects.filter(pk__in=[lease.pk for lease in leases])
        held.update(expires_at=now + settings.DOKODARE_LEASE)
    return leases


def _advance(worker: Membership, lane: Lane, wanted: int) -> list[Clip]:
    """The first clips past the worker's cursor that they can take. The cursor moves to the last of them."""
    cursor_name = f"{lane}_cursor"
    cursor, last_ticket = getattr(worker, cursor_name), worker.campaign.last_ticket
    if wanted <= 0 or cursor >= last_ticket:
        return []
    clips = _ahead(worker.campaign_id, lane.value, cursor, worker.pk)[:wanted]
    setattr(worker, cursor_name, clips[-1].ticket if len(clips) == wanted else last_ticket)
    return clips


@Prepared
def _ahead(campaign_id: int, lane: str, cursor: int, worker_id: int) -> QuerySet[Clip]:
    ahead = Clip.with_hidden.filter(campaign=campaign_id, lane=lane, ticket__gt=cursor)
    takeable = ahead.filter(_untouched(OuterRef("pk"), worker_id)).only("open_slots", "ticket")
    return takeable.order_by("ticket")[:LEASES_PER_WORKER]


def _untouched(clip: OuterRef, worker: Any) -> Q:
    """Match when `worker` and their aliases have no caption on `clip`, and no unexpired assignment."""
    assigned = Assignment.objects.filter(match_person(worker), clip=clip).exclude(state=State.EXPIRED)
    return Q(~Exists(assigned)) & Q(~Exists(slots.counted_captions(clip, worker)))


def _second_chances(worker: Membership, now: datetime) -> QuerySet[Assignment]:
    """Open clips that the worker has been at without filling a slot, and nobody else at work can take."""
    at_work = Membership.objects.filter(
        campaign=worker.campaign_id,
        claimed_at__gte=now - settings.DOKODARE_LEASE,
        standing=Membership.Standing.ACTIVE,
    ).exclude(batch_left=0)
    takers = at_work.filter(_untouched(OuterRef(OuterRef("clip")), OuterRef("pk")))
    own = Assignment.objects.filter(worker=worker, state__in=RETURNABLE, clip__ticket__isnull=False)
    unanswered = own.filter(~Exists(slots.counted_captions(OuterRef("clip"), worker.pk)))
    if worker.is_crowd_worker:
        # Others' availability is ignored, or skipping every clip would end a batch early. A crowd worker's
        # report may leave its clip open, and that clip returns only after a reviewer has kept it.
        unsettled = Report.objects.filter(clip=OuterRef("clip"), worker=worker, settled_by=None)
        return unanswered.filter(~Exists(unsettled)).select_related("clip").order_by("leased_at")
    return unanswered.filter(~Exists(takers)).select_related("clip").order_by("leased_at")


def _lease(worker: Membership, clip: Clip, now: datetime) -> Assignment:
    lease = slots.take_slot(clip, worker)
    if lease.state in RETURNABLE:
        lease.returned_after = lease.state
    lease.state = State.LEASED
    lease.leased_at, lease.expires_at = timezone.now(), now + settings.DOKODARE_LEASE
    lease.save()
    return lease
