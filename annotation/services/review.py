"""Decisions on one clip: a reviewer's, and a worker's amendment of their own caption."""

from collections.abc import Callable, Collection, Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.models import Assignment, Basis, Caption, Clip, Decision, Lane, Membership, Status
from annotation.services import slots
from annotation.services.campaigns import new_edition
from annotation.services.errors import Conflict, Forbidden
from annotation.services.findings import check_typed
from annotation.services.locking import changing
from annotation.services.revisions import State, revise, stored
from pipeline.refusal import Refusal
from pipeline.text.template import Phrases

Kind = Decision.Kind

# Caption ids, each with the version that the reviewer saw.
Seen = Mapping[int, int]


def reviewable(reviewer: Membership, captions: QuerySet[Caption]) -> QuerySet[Caption]:
    return captions if reviewer.may_review(reviewer.pk) else captions.exclude(worker=reviewer)


def approve(reviewer: Membership, clip: Clip, seen: Seen) -> Decision:
    return _decide(
        reviewer, clip, seen, Kind.APPROVE, lambda old: old.with_verdict(Status.APPROVED, Basis.READ)
    )


def reject(reviewer: Membership, clip: Clip, seen: Seen, reason: str) -> Decision:
    if not reason:
        raise Refusal(_("Give the worker a reason."))

    def rejected(old: State) -> State:
        return old.with_verdict(Status.REJECTED, Basis.READ, reason)

    return _decide(reviewer, clip, seen, Kind.REJECT, rejected, reason=reason)


def correct(reviewer: Membership, clip: Clip, seen: Seen, typed: Phrases) -> Decision:
    if len(seen) > 1:
        raise Refusal(_("Correct one caption at a time."))
    checked = check_typed(reviewer.campaign, typed)
    checked.refuse_errors()
    phrases = checked.phrases

    def corrected(old: State) -> State:
        return old if old.phrases == phrases else old.reword(phrases, Basis.READ)._replace(corrected=True)

    return _decide(reviewer, clip, seen, Kind.CORRECT, corrected)


def _decide(
    reviewer: Membership, clip: Clip, seen: Seen, kind: str, change: Callable[[State], State], **details: str
) -> Decision:
    with changing(reviewer.campaign):
        chosen = Caption.objects.filter(clip=clip, pk__in=seen)
        if not seen or chosen.count() != len(seen):
            raise Refusal(_("Choose captions of this clip."))
        captions = stored(reviewable(reviewer, chosen))
        if len(captions) != len(seen):
            raise Forbidden(_("Only a manager may review their own captions."))
        for caption in captions:
            if caption.version != seen[caption.id]:
                raise _overtaken(caption.id, caption.version)
        decision = Decision.objects.create(
            campaign=reviewer.campaign, reviewer=reviewer, kind=kind, clip=clip, details=details
        )
        decision.changed = revise(decision, [(caption, change(caption.state)) for caption in captions])
        decision.save(update_fields=["changed"])
    return decision


def _overtaken(caption_id: int, version: int) -> Conflict:
    name = Decision.objects.get(revisions__caption=caption_id, revisions__version=version).reviewer_name
    message = _("%(name)s changed this caption while you had it open. Your change was not saved: look again.")
    return Conflict(message % {"name": name})


def amend(
    worker: Membership,
    caption: Caption,
    version: int,
    typed: Phrases,
    seen_warnings: Collection[str] | None = None,
) -> None:
    """A worker changes their own caption, which they may until a reviewer has had to do with it."""
    checked = check_typed(worker.campaign, typed)
    with changing(worker.campaign):
        caption.refresh_from_db()
        if caption.phrases == checked.phrases:
            return
        if not caption.is_amendable:
            raise Conflict(_("A reviewer has dealt with this caption, so your change was not saved."))
        if caption.version != version:
            raise Conflict(
                _("This caption was changed elsewhere, so this text was not saved. Reload the page.")
            )
        checked.refuse_errors(seen_warnings)
        (old,) = stored(Caption.objects.filter(pk=caption.pk))
        decision = Decision.objects.create(
            campaign=worker.campaign, reviewer=worker, kind=Kind.AMEND, clip_id=caption.clip_id, changed=1
        )
        revise(decision, [(old, old.state.with_phrases(checked.phrases))])


def settle_reports(reviewer: Membership, clip: Clip, *, keep: bool) -> Decision:
    """Offer a reported clip again, or take it out of the queue and of every later release."""
    with changing(reviewer.campaign):
        clip.refresh_from_db()
        if clip.state != Clip.State.REPORTED:
            raise Conflict(_("Another reviewer has already settled this report."))
        kind = Kind.KEEP_CLIP if keep else Kind.REMOVE_CLIP
        decision = Decision.objects.create(
            campaign=reviewer.campaign, reviewer=reviewer, kind=kind, clip=clip
        )
        clip.reports.filter(settled_by=None).update(settled_by=decision)
        set_clip_state(decision, clip, Clip.State.ACTIVE if keep else Clip.State.REMOVED)
    return decision


def set_clip_state(decision: Decision, clip: Clip, state: Clip.State) -> None:
    clip.state = state
    clip.save(update_fields=["state"])
    if state == Clip.State.REMOVED:
        leases = clip.assignments.filter(state=Assignment.State.LEASED)
        slots.release(decision.campaign, list(leases), Assignment.State.EXPIRED)
    slots.recount(decision.campaign, [clip.pk], Lane.RETRY)
    new_edition(decision.campaign)
