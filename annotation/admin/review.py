"""The review queue. The page asks here for each clip's card, and sends its decisions to the API."""

import re
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from annotation.filters import CaptionFilter
from annotation.models import COUNTED, Basis, Caption, Clip, Membership, Role, Status
from annotation.services import audits, review_queue
from annotation.views.pages import campaign_page, show
from annotation.views.shown import shown
from pipeline.refusal import Refusal

COMMON_REASONS = [
    _("It does not match the clip."),
    _("It says something that cannot be seen."),
    _("It is too vague."),
    _("It gives an opinion or a guess."),
]
# The page remembers this many clips that the reviewer has moved on from.
MAX_PASSED_CLIPS = 5000
# The page skips those that it could not undo.
MAX_UNDOABLE_DECISIONS = 20
_CLIP_REFERENCE = re.compile("([0-9]{1,18})(?::([0-9]{1,18}))?")


class _Selection:
    """The captions that the URL asks for: those that match its filter, or an audit's sample."""

    def __init__(self, request: HttpRequest, reviewer: Membership) -> None:
        query = request.GET.copy()
        query.setdefault("status", Status.PENDING)
        self.reviewer = reviewer
        self.filter = CaptionFilter(reviewer.campaign, query)
        self.is_audit = "audit" in query
        self.audit = audits.open_audit(reviewer) if self.is_audit else None
        self.status = self.filter.chosen.get("status")
        # A verdict takes a caption out of the pending queue and an audit's, but not out of the others.
        self.includes_decided = not self.is_audit and self.status != Status.PENDING

    @property
    def is_closed_audit(self) -> bool:
        return self.is_audit and not self.audit

    def build_queue(self) -> review_queue.Queue:
        if self.is_audit:
            return review_queue.Queue(self.reviewer, self.get_card_captions(), COUNTED)
        captions = self.filter.captions()
        if self.includes_decided:
            return review_queue.Queue(
                self.reviewer, captions, [self.status] if self.status else Status.values
            )
        return review_queue.Queue(
            self.reviewer,
            review_queue.on_kept_clips(self.reviewer, captions),
            [Status.PENDING],
            with_reports=self.filter.chosen.keys() == {"status"},
        )

    def get_card_captions(self) -> QuerySet[Caption]:
        """Return the captions that a card asks the reviewer to read."""
        if self.is_audit:
            return audits.unread_sample(self.audit) if self.audit else Caption.objects.none()
        return self.filter.include_corrected()


@campaign_page(Role.REVIEWER)
def queue(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    """Render the page or, with `?summary`, the counts and undoable decisions that it polls."""
    selection = _Selection(request, reviewer)
    if "summary" in request.GET:
        return JsonResponse(_build_summary(selection))
    if selection.is_closed_audit:
        messages.info(request, _("This audit is already closed."))
        return redirect("admin:audit", reviewer.campaign.slug)
    return show(
        request,
        reviewer,
        "admin/review.html",
        selection=selection,
        filter=selection.filter,
        audit=selection.audit,
        waiting=selection.build_queue().count_captions()["waiting"],
        reasons=COMMON_REASONS,
        max_passed=MAX_PASSED_CLIPS,
    )


@campaign_page(Role.REVIEWER, "POST")
def next_cards(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    selection = _Selection(request, reviewer)
    clip_ids = selection.build_queue().lease_clips(
        holding=_parse_clips(request, "holding", review_queue.CLIPS_PER_REVIEWER),
        passed=_parse_clips(request, "passed", MAX_PASSED_CLIPS),
    )
    clips = Clip.with_hidden.in_bulk(clip_ids)
    return JsonResponse({"cards": [_render_card(selection, clips[pk]) for pk in clip_ids]})


@campaign_page(Role.REVIEWER)
def card(request: HttpRequest, reviewer: Membership, clip_number: int) -> HttpResponse:
    if clip := Clip.objects.filter(campaign=reviewer.campaign, pk=clip_number).first():
        return JsonResponse(_render_card(_Selection(request, reviewer), clip))
    return JsonResponse({"detail": _("This campaign has no such clip.")}, status=404)


def _parse_clips(request: HttpRequest, name: str, limit: int) -> dict[int, int | None]:
    """Parse the last `limit` comma-separated `CLIP_ID` or `CLIP_ID:CAPTION_ID` values of the field `name`."""
    clips = {}
    for value in [*filter(None, ",".join(request.POST.getlist(name)).split(","))][-limit:]:
        if not (match := _CLIP_REFERENCE.fullmatch(value)):
            raise Refusal(f"{name}: expected CLIP_ID or CLIP_ID:CAPTION_ID, got {value[:40]!r}.")
        clips[int(match[1])] = int(match[2]) if match[2] else None
    return clips


def _build_summary(selection: _Selection) -> dict[str, Any]:
    undoable = review_queue.list_undoable(selection.reviewer)
    if selection.audit:
        undoable = undoable.filter(created_at__gte=selection.audit.created_at)
    return {
        **selection.build_queue().count_captions(),
        "undoable": list(undoable.values("id", "clip")[:MAX_UNDOABLE_DECISIONS]),
        "is_closed_audit": selection.is_closed_audit,
    }


def _render_card(selection: _Selection, clip: Clip) -> dict[str, Any]:
    # Asked of each caption by its id, or SQLite would go through the whole queue to find them.
    requested = clip.captions.filter(Exists(selection.get_card_captions().filter(pk=OuterRef("pk"))))
    requested_ids = set(requested.values_list("pk", flat=True))
    captions = shown(selection.reviewer, clip.captions.order_by("pk"))
    sample = selection.audit.sample.filter(clip=clip) if selection.audit else Caption.objects.none()
    context = {
        "member": selection.reviewer,
        "clip": clip,
        "captions": captions,
        "newest_caption_id": captions[-1].caption.pk if captions else 0,
        "requested_ids": requested_ids,
        # Those that Enter approves.
        "open_ids": {
            each.caption.pk
            for each in captions
            if each.caption.pk in requested_ids
            and each.is_reviewable
            and each.caption.status in COUNTED
            and each.caption.basis != Basis.READ
        },
        "is_audit": selection.is_audit,
        "sample_ids": set(sample.values_list("pk", flat=True)),
        "reports": clip.reports.filter(settled_by=None).select_related("worker"),
    }
    return {"clip": clip.pk, "html": render_to_string("admin/review_card.html", context)}
