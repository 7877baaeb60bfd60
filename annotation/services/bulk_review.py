"""Decisions on many captions, and undoing. A job carries them out a slice at a time."""

from collections.abc import Sequence
from datetime import datetime
from itertools import batched
from typing import Any, NamedTuple

from django.db.models import F
from django.utils.translation import gettext as _

from annotation.models import Audit, Basis, Caption, Clip, Decision, DecisionSlice, Membership, Status
from annotation.services import jobs
from annotation.services.errors import Conflict, Forbidden
from annotation.services.findings import rule_settings
from annotation.services.locking import changing
from annotation.services.replacing import Replacement
from annotation.services.reversals import compute_reversals
from annotation.services.review import reviewable, set_clip_state
from annotation.services.revisions import State, Stored, revise, stored

Kind = Decision.Kind

CAPTIONS_PER_SLICE = 500


class Preview(NamedTuple):
    """When a page counted the captions of a bulk decision, and the count that it showed."""

    seen_at: datetime
    caption_count: int | None = None


def confirm_preview(
    reviewer: Membership, kind: str, caption_ids: Sequence[int], preview: Preview, **details: Any
) -> Decision:
    """Call `decide`, unless the effect would be empty or larger than `preview` showed."""
    with changing(reviewer.campaign):
        # Its remaining captions are still in the preview's count, and would be decided twice.
        if DecisionSlice.objects.filter(decision__campaign=reviewer.campaign).exists():
            raise Conflict(_("Another bulk decision is still running. History shows when it has finished."))
        if preview.caption_count is not None and len(caption_ids) > preview.caption_count:
            raise Conflict(
                _("More captions qualify than the page showed, so nothing was changed. Look again.")
            )
        decision = decide(reviewer, kind, caption_ids, preview.seen_at, **details)
        if not decision.running and not decision.changed:
            raise Conflict(
                _("Nothing was changed: none of the previewed captions is still waiting for this.")
            )
    return decision


def decide(
    reviewer: Membership, kind: str, caption_ids: Sequence[int], seen_at: datetime, **details: Any
) -> Decision:
    """Approve, reject or replace. A caption that has changed since `seen_at` is left as it is."""
    with changing(reviewer.campaign):
        return _begin(reviewer, caption_ids, kind=kind, details=details | {"seen_at": seen_at.isoformat()})


def undo(reviewer: Membership, original: Decision) -> Decision:
    """Put back what a decision changed, wherever no later decision has changed it again."""
    with changing(reviewer.campaign):
        original.refresh_from_db()
        if original.kind == Kind.UNDO or Decision.objects.filter(undoes=original).exists():
            raise Conflict(_("This decision has already been undone."))
        if original.reviewer_id != reviewer.pk and not reviewer.manages:
            raise Forbidden(_("Only a manager may undo another reviewer's decision."))
        original.slices.all().delete()  # if it is still running, it stops here
        Decision.objects.filter(pk=original.pk).update(total=F("done"))
        Audit.objects.filter(approval=original).update(approval=None)
        revised = list(original.revisions.values_list("caption", flat=True))
        decision = _begin(reviewer, revised, kind=Kind.UNDO, undoes=original, clip=original.clip)
        if original.clip and original.reports.update(settled_by=None):
            set_clip_state(decision, original.clip, Clip.State.REPORTED)
        elif revised and not decision.running and not decision.changed:
            raise Conflict(_("Nothing was undone, because a later decision has changed these captions."))
    return decision


def _begin(reviewer: Membership, caption_ids: Sequence[int], **fields: Any) -> Decision:
    decision = Decision.objects.create(
        campaign=reviewer.campaign, reviewer=reviewer, total=len(caption_ids), **fields
    )
    parts = batched(sorted(caption_ids), CAPTIONS_PER_SLICE)
    DecisionSlice.objects.bulk_create(DecisionSlice(decision=decision, captions=part) for part in parts)
    # A small decision is finished before its request returns.
    if _next_slice(decision):
        jobs.request(jobs.BULK_DECISION, decision.pk)
    return decision


def continue_decision(decision_id: int) -> bool:
    decision = Decision.objects.select_related("campaign", "reviewer").get(pk=decision_id)
    with changing(decision.campaign):
        decision.refresh_from_db(fields=["total", "done", "changed", "details"])
        return _next_slice(decision)


def _next_slice(decision: Decision) -> bool:
    if part := decision.slices.order_by("pk").first():
        edits = _edits(decision, part.captions)
        decision.changed += revise(decision, edits)
        decision.done += len(part.captions)
        if reopened_count := sum(_loses_approval(old.state, new) for old, new in edits):
            decision.details["reopened"] = decision.details.get("reopened", 0) + reopened_count
        decision.save(update_fields=["done", "changed", "details"])
        part.delete()
    return decision.running


def _loses_approval(old: State, new: State) -> bool:
    """Whether an undo returns an approved caption to review with a text that nobody approved."""
    return (old.status, new.status) == (Status.APPROVED, Status.PENDING) and old.phrases != new.phrases


def _edits(decision: Decision, caption_ids: list[int]) -> list[tuple[Stored, State]]:
    assert decision.reviewer, "a decision with slices has a reviewer"
    captions = reviewable(decision.reviewer, Caption.with_hidden.filter(pk__in=caption_ids))
    if decision.undoes:
        return compute_reversals(decision.undoes, stored(captions))
    details = decision.details
    unchanged = stored(captions.filter(changed_at__lte=details["seen_at"]))
    if decision.kind == Kind.REPLACE:
        replacement = Replacement(details["slot"], details["find"], details["replace"])
        rules = rule_settings(decision.campaign)
        return [
            (old, old.state.reword(replacement.apply(old.state.phrases, rules), Basis.BULK))
            for old in unchanged
        ]
    if decision.kind == Kind.REOPEN:
        approved = [old for old in unchanged if old.state.status == Status.APPROVED]
        return [(old, old.state.with_verdict(Status.PENDING)) for old in approved]
    status = Status.APPROVED if decision.kind == Kind.APPROVE else Status.REJECTED
    verdict = (status, details["basis"], details.get("reason", ""))
    return [(old, old.state.with_verdict(*verdict)) for old in unchanged if old.state.status != status]
