"""The state that undoing a decision gives each of its captions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from annotation.models import Decision, Revision, Status
from annotation.services.revisions import State, Stored
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import Phrases

Kind = Decision.Kind

# These change the text and give no verdict: an approved caption stays approved on its earlier approval.
_TEXT_KINDS = (Kind.CORRECT, Kind.REPLACE, Kind.AMEND)


class _HistoryEntry(NamedTuple):
    state: State
    # Both are None in the first revision.
    decision_id: int | None
    kind: str | None
    # False if the decision is an undo, or has been undone.
    is_in_effect: bool


def compute_reversals(original: Decision, captions: Sequence[Stored]) -> list[tuple[Stored, State]]:
    """Return the edits that undo `original`. The decision that undoes it must already be saved."""
    revisions = Revision.objects.filter(caption__in=[each.id for each in captions]).order_by("version")
    rows = revisions.values_list(
        "caption", "decision", "decision__kind", "decision__undone_by", *State._fields
    )
    histories = defaultdict(list)
    for caption_id, decision_id, kind, undo_id, *fields in rows:
        state = State(*fields)
        if decision_id is None:  # the first revision is stored as typed
            state = state.with_phrases(normalise_phrases(state.phrases))
        is_in_effect = kind != Kind.UNDO and undo_id is None
        histories[caption_id].append(_HistoryEntry(state, decision_id, kind, is_in_effect))
    return [(each, _reverse_decision(each.state, histories[each.id], original.pk)) for each in captions]


def _reverse_decision(current: State, history: list[_HistoryEntry], decision_id: int) -> State:
    """Restore each phrase, and the verdict, only where no later decision has set it."""
    indices = [index for index, entry in enumerate(history) if entry.decision_id == decision_id]
    before, after = history[indices[0] - 1].state, history[indices[-1]].state
    slots = zip(current.phrases, before.phrases, after.phrases, strict=True)
    state = current.with_phrases(Phrases(*(old if text == new else text for text, old, new in slots)))
    if state.phrases == before.phrases != after.phrases:
        state = state._replace(corrected=before.corrected)
    later = history[indices[-1] + 1 :]
    has_later_verdict = any(entry.is_in_effect and entry.kind not in _TEXT_KINDS for entry in later)
    if current.verdict == after.verdict and not has_later_verdict:
        state = state.with_verdict(*before.verdict)
    if state.status == Status.APPROVED and (state.phrases, state.basis) not in _collect_approvals(history):
        return state.with_verdict(Status.PENDING)
    return state


def _collect_approvals(history: list[_HistoryEntry]) -> set[tuple[Phrases, str]]:
    """Return the (phrases, basis) of each approval in `history` that is still in effect."""
    approvals: set[tuple[Phrases, str]] = set()
    for index, (state, _decision_id, kind, is_in_effect) in enumerate(history):
        previous = history[index - 1].state
        is_supported = kind not in _TEXT_KINDS or (previous.phrases, previous.basis) in approvals
        if state.status == Status.APPROVED and is_in_effect and is_supported:
            approvals.add((state.phrases, state.basis))
    return approvals
