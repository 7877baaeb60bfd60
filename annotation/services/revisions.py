"""The one way that stored captions change. Call everything here inside `changing`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Self

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import (
    COUNTED,
    Assignment,
    Basis,
    Campaign,
    Caption,
    Decision,
    Lane,
    Membership,
    Revision,
    Status,
)
from annotation.services import jobs, slots
from annotation.services.bulk_sql import insert_rows, update_rows
from annotation.services.campaigns import new_edition
from pipeline.text.template import Phrases

LONGEST_TYPED = 10_000

# Captions that a reviewer has read individually. A bulk, audit or import verdict is not a review.
REVIEWED = Q(basis=Basis.READ) | Q(corrected=True)


class State(NamedTuple):
    """The fields of `CaptionState` that a decision sets."""

    place: str
    person: str
    action: str
    status: str
    basis: str
    rejection: str
    corrected: bool

    @property
    def phrases(self) -> Phrases:
        return Phrases(self.place, self.person, self.action)

    @property
    def verdict(self) -> tuple[str, str, str]:
        return self.status, self.basis, self.rejection

    @property
    def is_reviewed(self) -> bool:
        """Whether the state matches `REVIEWED`."""
        return self.basis == Basis.READ or self.corrected

    @property
    def was_faulted(self) -> bool:
        return self.is_reviewed and (self.corrected or self.status == Status.REJECTED)

    def with_phrases(self, phrases: Phrases) -> Self:
        return self._replace(place=phrases.place, person=phrases.person, action=phrases.action)

    def reword(self, phrases: Phrases, basis: Basis) -> Self:
        """Apply a reviewer's edit. If approved, the state records `basis` as how the new text was checked."""
        if phrases == self.phrases:
            return self
        state = self.with_phrases(phrases)
        return state.with_verdict(self.status, basis) if self.status == Status.APPROVED else state

    def with_verdict(self, status: str, basis: str = "", rejection: str = "") -> Self:
        return self._replace(status=str(status), basis=str(basis), rejection=rejection)


class Stored(NamedTuple):
    """A caption as it is now. Lighter than a model, since a bulk decision goes through all of them."""

    id: int
    clip_id: int
    worker_id: int | None
    batch_id: int | None
    version: int
    state: State


def as_typed(typed: Phrases) -> Phrases:
    """For the first revision: PostgreSQL cannot keep a NUL, and only padding makes a phrase this long."""
    return Phrases(*(text.replace("\0", "")[:LONGEST_TYPED] for text in typed))


def stored(captions: QuerySet[Caption]) -> list[Stored]:
    rows = captions.values_list("id", "clip", "worker", "batch", "version", *State._fields)
    return [Stored._make((*row[:5], State(*row[5:]))) for row in rows]


def revise(decision: Decision, edits: Sequence[tuple[Stored, State]]) -> int:
    """Give captions new states, each as a revision, and keep slots in step. Returns how many changed."""
    campaign = decision.campaign
    _free_slots(
        campaign, [old for old, new in edits if old.state.status in COUNTED and new.status not in COUNTED]
    )
    seated: set[tuple[int, int | None]] = set()
    edits = [(old, _with_slot(campaign, old, new, seated)) for old, new in edits]
    edits = [(old, new) for old, new in edits if new != old.state]
    if not edits:
        return 0

    rows = [(old.id, old.version + 1, *new) for old, new in edits]
    update_rows(Caption, ["version", *State._fields], rows, changed_at=timezone.now())
    insert_rows(Revision, ["caption", "version", *State._fields], rows, decision=decision)

    if reworded := [old.id for old, new in edits if new.phrases != old.state.phrases]:
        Caption.with_hidden.filter(pk__in=reworded).update(sentence="", assessed_under=0)
        jobs.request(jobs.ASSESSMENT, campaign.pk)
    imported = {old.clip_id for old, new in edits if old.batch_id and _changes_slots(old, new)}
    if imported:
        slots.recount(campaign, imported, Lane.RETRY)
    _update_records(edits)
    new_edition(campaign)
    return len(edits)


def _changes_slots(old: Stored, new: State) -> bool:
    return (old.state.status in COUNTED) != (new.status in COUNTED)


def _free_slots(campaign: Campaign, leaving: Sequence[Stored]) -> None:
    answers = {(old.clip_id, old.worker_id) for old in leaving if not old.batch_id}
    filled = Assignment.objects.filter(
        clip__in={clip for clip, _ in answers}, state=Assignment.State.SUBMITTED
    )
    freed = [each for each in filled.only("clip", "worker") if (each.clip_id, each.worker_id) in answers]
    slots.release(campaign, freed, Assignment.State.REJECTED)


def _with_slot(campaign: Campaign, old: Stored, new: State, seated: set[tuple[int, int | None]]) -> State:
    """The new state, or surplus where the caption needs a slot and none is free."""
    if new.status not in COUNTED or old.state.status in COUNTED or old.worker_id is None:
        return new
    has_another = (
        (old.clip_id, old.worker_id) in seated
        or slots.has_answered(old.clip_id, old.worker_id)
        or Assignment.objects.filter(clip=old.clip_id, worker=old.worker_id, slot__isnull=False).exists()
    )
    # Imported captions may exceed the target, so they need no open slot.
    if has_another or not (
        old.batch_id or slots.retake_slot(old.clip_id, campaign.members.get(pk=old.worker_id))
    ):
        return new.with_verdict(Status.SURPLUS)
    seated.add((old.clip_id, old.worker_id))
    return new


def list_approvable_ids(captions: QuerySet[Caption]) -> list[int]:
    """Return the ids of the rejected or surplus `captions` for which `revise` would find a slot."""
    same_worker = {"clip": OuterRef("clip"), "worker": OuterRef("worker")}
    has_another = Exists(slots.counted_captions(**same_worker)) | Exists(
        Assignment.objects.filter(slot__isnull=False, **same_worker)
    )
    rows = captions.exclude(has_another).order_by("pk")
    workers_by_clip: dict[int, list[int | None]] = defaultdict(list)
    ids = []
    for pk, clip_id, worker_id, batch_id, open_slots in rows.values_list(
        "pk", "clip", "worker", "batch", "clip__open_slots"
    ):
        workers = workers_by_clip[clip_id]
        if worker_id is None or (worker_id not in workers and (batch_id or len(workers) < open_slots)):
            workers.append(worker_id)
            ids.append(pk)
    return ids


def _update_records(edits: Sequence[tuple[Stored, State]]) -> None:
    reviewed: Counter[int | None] = Counter()
    faulted: Counter[int | None] = Counter()
    for old, new in edits:
        reviewed[old.worker_id] += new.is_reviewed - old.state.is_reviewed
        faulted[old.worker_id] += new.was_faulted - old.state.was_faulted
    for worker in Membership.objects.filter(
        pk__in=[pk for pk in reviewed if pk and (reviewed[pk] or faulted[pk])]
    ):
        before = _record_band(worker)
        worker.reviewed += reviewed[worker.pk]
        worker.faulted += faulted[worker.pk]
        worker.save(update_fields=["reviewed", "faulted"])
        if _record_band(worker) != before:
            Caption.with_hidden.filter(worker=worker, status=Status.PENDING).update(assessed_under=0)
            jobs.request(jobs.ASSESSMENT, worker.campaign_id)


def _record_band(worker: Membership) -> int:
    """A record is part of each caption's risk, but only a marked change is worth scoring them all again."""
    return 10 * worker.faulted // (worker.reviewed + 5)
