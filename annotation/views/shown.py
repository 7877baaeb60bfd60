"""A caption as pages show it: each phrase with its corrections or its findings marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.db.models import Q, prefetch_related_objects

from annotation.models import Caption, Decision, Membership, Revision
from annotation.services.findings import check_typed
from pipeline.checks import Finding, Message
from pipeline.risk import LOW_RISK, REASONS
from pipeline.text.morphology import words
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import PARTICLES, SLOTS, Phrases


class Piece(NamedTuple):
    text: str
    tag: str = ""  # del, ins or mark


class ShownPhrase(NamedTuple):
    slot: str
    text: str
    particle: str
    pieces: list[Piece]
    findings: list[Finding]


@dataclass
class ShownCaption:
    viewer: Membership
    caption: Caption
    original: Phrases  # as the worker last wrote it

    @cached_property
    def findings(self) -> list[Finding]:
        return check_typed(self.viewer.campaign, self.caption.phrases).findings if self.viewer.reviews else []

    @property
    def phrases(self) -> list[ShownPhrase]:
        return marked_phrases(self.original, self.caption.phrases, self.findings)

    @property
    def reasons(self) -> list[Message]:
        return [REASONS[reason] for reason in self.caption.reason_ids]

    @property
    def is_risky(self) -> bool:
        return self.caption.risk >= LOW_RISK

    @property
    def is_reviewable(self) -> bool:
        return self.viewer.may_review(self.caption.worker_id)


def shown(viewer: Membership, captions: Iterable[Caption]) -> list[ShownCaption]:
    listed = list(captions)
    prefetch_related_objects(listed, "clip", "worker")
    by_workers = Revision.objects.filter(Q(version=1) | Q(decision__kind=Decision.Kind.AMEND))
    written = by_workers.filter(caption__in=[each.pk for each in listed]).order_by("version")
    originals = {revision.caption_id: normalise_phrases(revision.phrases) for revision in written}
    return [ShownCaption(viewer, each, originals[each.pk]) for each in listed]


def marked_phrases(before: Phrases, after: Phrases, findings: Iterable[Finding] = ()) -> list[ShownPhrase]:
    phrases = []
    for slot, old, new in zip(SLOTS, before, after, strict=True):
        own = [finding for finding in findings if finding.slot == slot]
        pieces = _spans(new, own) if old == new else difference(old, new)
        phrases.append(ShownPhrase(slot, new, PARTICLES[slot], pieces, own))
    return phrases


def difference(old: str, new: str) -> list[Piece]:
    """By word, which reads better than by character."""
    before, after = _words(old), _words(new)
    pieces = []
    for change, i, j, k, m in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        removed, added = "".join(before[i:j]), "".join(after[k:m])
        pieces += [Piece(added)] if change == "equal" else [Piece(removed, "del"), Piece(added, "ins")]
    return [piece for piece in pieces if piece.text]


def _words(text: str) -> list[str]:
    """With their spaces, which the tokenizer drops."""
    return [word for part in re.split("( )", text) for word in words(part) or [part]]


def _spans(text: str, findings: list[Finding]) -> list[Piece]:
    marked = {position for finding in findings for position in range(*finding.span)}
    runs = groupby(range(len(text)), marked.__contains__)
    return [
        Piece("".join(text[position] for position in run), "mark" if is_marked else "")
        for is_marked, run in runs
    ]
