"""What a worker does with a clip: submit a caption, skip it or report it. Each is safe to repeat."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.models import (
    Assignment,
    Campaign,
    Caption,
    Clip,
    Membership,
    Report,
    Revision,
    Status,
)
from annotation.services import crowd, jobs, slots
from annotation.services.campaigns import new_edition
from annotation.services.errors import Conflict, Forbidden
from annotation.services.findings import Checked, check_typed, rule_ids
from annotation.services.prepared import Prepared, reload
from annotation.services.queue import turn_of
from annotation.services.revisions import as_typed
from pipeline.risk import REPEAT_WINDOW, count_repeats
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import SLOTS, Phrases

State = Assignment.State


@dataclass(frozen=True)
class Submitted:
    is_new: bool
    leases: list[Assignment]


def submit(
    assignment: Assignment,
    typed: Phrases,
    seen_warnings: Collection[str] | None = None,
    previous_captions: int | None = None,
) -> Submitted:
    """Store `typed` as the assignment's caption, unless the request is a repeat.

    A warning that is not in `seen_warnings` stops the caption once, so that the worker gets to see it.
    `previous_captions` is how many captions the worker had on the clip when it was leased. A rejection
    reopens the same assignment, and this count tells a late repeat from the new answer.
    """
    worker = assignment.worker
    checked = check_typed(worker.campaign, typed)
    with turn_of(worker) as turn:
        reload(assignment)
        is_new = assignment.state in (State.LEASED, State.EXPIRED)
        if is_new and assignment.returned_after and previous_captions is not None:
            is_new = get_own_captions(assignment).count() <= previous_captions
        if is_new:
            _refuse_after_the_end(worker)
            checked.refuse_errors(seen_warnings)
            _store(assignment, typed, checked, turn.now)
        elif checked.phrases not in _texts_submitted(assignment):
            raise Conflict(_("You have already finished with this clip, so this text was not saved."))
    return Submitted(is_new, turn.leases)


def get_own_captions(assignment: Assignment) -> QuerySet[Caption]:
    return Caption.objects.filter(clip=assignment.clip_id, worker=assignment.worker_id)


def skip(assignment: Assignment) -> list[Assignment]:
    with turn_of(assignment.worker) as turn:
        _give_up(assignment, State.SKIPPED, turn.now)
        turn.skipped = assignment.pk
    return turn.leases


def report(assignment: Assignment, cause: Report.Cause) -> list[Assignment]:
    """The clip is offered to nobody else until a reviewer has looked at it."""
    with turn_of(assignment.worker) as turn:
        if _give_up(assignment, State.REPORTED, turn.now):
            clip = Clip.with_hidden.filter(
                pk=assignment.clip_id, state__in=[Clip.State.ACTIVE, Clip.State.REPORTED]
            )
            if clip.exists():
                if crowd.may_hold_reported_clip(assignment.worker):
                    clip.update(state=Clip.State.REPORTED, ticket=None)
                    new_edition(assignment.worker.campaign)
                Report.objects.create(clip_id=assignment.clip_id, worker=assignment.worker, cause=cause)
    return turn.leases


def _refuse_after_the_end(worker: Membership) -> None:
    if worker.campaign.state == Campaign.State.FINISHED:
        raise Forbidden(_("This campaign has finished, and takes no more captions."))
    if worker.batch_left == 0:
        raise Conflict(_("Your batch is already complete, so this text was not saved."))


def _give_up(assignment: Assignment, state: Assignment.State, now: datetime) -> bool:
    reload(assignment)
    if assignment.state not in (State.LEASED, State.EXPIRED):
        return False
    slots.release(assignment.worker.campaign, [assignment], state)
    assignment.worker.answered_at = now
    return True


def _texts_submitted(assignment: Assignment) -> set[Phrases]:
    """As the worker sent them, because a reviewer may have corrected one before its repeat arrives."""
    sent = Revision.objects.filter(
        caption__clip=assignment.clip_id, caption__worker=assignment.worker, version=1
    )
    return {normalise_phrases(revision.phrases) for revision in sent}


def _store(assignment: Assignment, typed: Phrases, checked: Checked, now: datetime) -> None:
    worker, phrases = assignment.worker, checked.phrases
    status = Status.PENDING if _keep_slot(assignment) else Status.SURPLUS
    # The clip came on screen when the previous one was answered, or when it was leased if that is later.
    shown_at = max(assignment.leased_at, worker.answered_at or assignment.leased_at)
    caption = Caption.with_hidden.create(
        **phrases.by_slot(),
        campaign_id=worker.campaign_id,
        clip_id=assignment.clip_id,
        worker=worker,
        status=status,
        created_at=now,
        changed_at=now,
        seconds=(now - shown_at).total_seconds(),
        repeats=_repeats(worker, phrases),
        rules=rule_ids(checked.findings),
        guidelines_version=worker.guidelines_seen or worker.campaign.guidelines_version,
    )
    Revision.objects.create(**as_typed(typed).by_slot(), caption=caption, status=status)
    worker.answered_at = now
    crowd.count_caption(worker)
    jobs.request(jobs.ASSESSMENT, worker.campaign_id)


def _keep_slot(assignment: Assignment) -> bool:
    """Finish the assignment, and say whether its caption has a slot."""
    worker = assignment.worker
    # An import may have brought this worker's earlier answer since the clip was leased.
    if not slots.has_answered(assignment.clip_id, worker.pk):
        if assignment.state == State.LEASED:
            Assignment.objects.filter(pk=assignment.pk).update(state=State.SUBMITTED, expires_at=None)
            return True
        if slots.retake_slot(assignment.clip_id, worker):
            return True
    slots.release(worker.campaign, [assignment], State.SURPLUS)
    return False


@Prepared
def _latest(worker_id: int) -> QuerySet[Caption, Any]:
    return Caption.with_hidden.filter(worker=worker_id).order_by("-pk").values_list(*SLOTS)[:REPEAT_WINDOW]


def _repeats(worker: Membership, phrases: Phrases) -> int:
    return count_repeats([*map(Phrases._make, reversed(_latest.rows(worker.pk))), phrases])[-1]
