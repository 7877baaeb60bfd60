"""Which clips workers can claim: open slots and tickets. Call everything here inside `changing`."""

import random
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import batched, count
from typing import Any

from django.db.models import QuerySet

from annotation.models import COUNTED, Assignment, Campaign, Caption, Clip, Lane, Membership
from annotation.models.campaigns import match_person
from annotation.services.bulk_sql import update_rows
from annotation.services.prepared import Prepared, load


def counted_captions(clip: Any, worker: Any) -> QuerySet[Caption]:
    """The caption by `worker`, or by an alias of theirs, that fills a slot of `clip`."""
    return Caption.with_hidden.filter(match_person(worker), clip=clip, status__in=COUNTED)


_counted_captions = Prepared(
    lambda clip_id, worker_id: counted_captions(clip_id, worker_id).values_list("pk")
)


def has_answered(clip_id: int, worker_id: int) -> bool:
    return bool(_counted_captions.rows(clip_id, worker_id))


@Prepared
def _assignments(clip_id: int) -> QuerySet[Assignment, Any]:
    return Assignment.objects.filter(clip=clip_id).values_list("worker", "pk", "slot")


def take_slot(clip: Clip, worker: Membership) -> Assignment:
    """Use up one of the clip's open slots. Returns the worker's assignment with that slot, not yet saved."""
    rows = _assignments.rows(clip.pk)
    taken = {slot for _, _, slot in rows}
    earlier = [load(Assignment, pk) for worker_id, pk, _ in rows if worker_id == worker.pk]
    assignment = earlier[0] if earlier else Assignment(clip_id=clip.pk, worker_id=worker.pk)
    assignment.slot = next(number for number in count() if number not in taken)
    clip.open_slots -= 1
    if clip.open_slots <= 0:
        clip.ticket = None
    Clip.with_hidden.filter(pk=clip.pk).update(open_slots=clip.open_slots, ticket=clip.ticket)
    return assignment


def retake_slot(clip_id: int, worker: Membership) -> bool:
    """Find a slot for a caption that has none: a late one, or one whose rejection is undone."""
    clip = Clip.with_hidden.get(pk=clip_id)
    if clip.open_slots <= 0:
        return False
    assignment = take_slot(clip, worker)
    assignment.state = Assignment.State.SUBMITTED
    assignment.save()
    return True


def release(campaign: Campaign, assignments: Collection[Assignment], state: Assignment.State) -> None:
    """End assignments, and offer their clips again ahead of fresh ones."""
    if assignments:
        ended = Assignment.objects.filter(pk__in=[assignment.pk for assignment in assignments])
        ended.update(state=state, slot=None, expires_at=None)
        recount(campaign, {assignment.clip_id for assignment in assignments}, Lane.RETRY)


def recount(campaign: Campaign, clip_ids: Iterable[int], lane: Lane) -> None:
    """Derive the clips' open slots from what fills them, and deal those that are open a new ticket.

    A new ticket lies beyond every cursor, so every worker looks at the clip again.
    """
    shuffled = list(clip_ids)
    random.shuffle(shuffled)
    for part in batched(shuffled, 2000):
        assigned = Assignment.objects.filter(clip__in=part, slot__isnull=False)
        imported = Caption.with_hidden.filter(clip__in=part, batch__published=True, status__in=COUNTED)
        filled = Counter([*assigned.values_list("clip", flat=True), *imported.values_list("clip", flat=True)])
        playable = Clip.with_hidden.filter(pk__in=part, state=Clip.State.ACTIVE).exclude(sha256="")
        offered = set(playable.values_list("pk", flat=True))
        rows = []
        for clip_id in part:
            open_slots = campaign.captions_per_clip - filled[clip_id]
            is_open = open_slots > 0 and clip_id in offered
            campaign.last_ticket += is_open
            rows.append((clip_id, open_slots, campaign.last_ticket if is_open else None))
        update_rows(Clip, ["open_slots", "ticket"], rows, lane=lane)
    campaign.save(update_fields=["last_ticket"])
