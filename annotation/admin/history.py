"""Every decision, with what it changed and a way to undo it."""

from collections.abc import Iterable

from django import forms
from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotation.models import Decision, Membership, Revision, Role
from annotation.services import bulk_review
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.shown import ShownPhrase, marked_phrases
from pipeline.text.normalise import normalise_phrases


class UndoForm(forms.Form):
    decision = forms.IntegerField()


@campaign_page(Role.REVIEWER, "GET", "POST")
def history(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    decisions = reviewer.campaign.decisions.exclude(kind=Decision.Kind.AMEND)
    if (form := UndoForm(request.POST)).is_valid():
        undo = bulk_review.undo(reviewer, get_object_or_404(decisions, pk=form.cleaned_data["decision"]))
        messages.success(request, _("Undoing. The progress is below.") if undo.running else _("Undone."))
        return redirect("admin:history", reviewer.campaign.slug)

    first_revision = Revision.objects.filter(decision=OuterRef("pk")).order_by("caption").values("pk")[:1]
    listed = decisions.select_related("undoes__reviewer").prefetch_related("reviewer", "clip", "undone_by")
    page = page_of(request, listed.order_by("-pk"))
    firsts = Decision.objects.filter(pk__in=[each.pk for each in page]).values(first=Subquery(first_revision))
    examples = _changes(Revision.objects.filter(pk__in=firsts))
    return show(
        request,
        reviewer,
        "admin/history.html",
        page=page,
        rows=[(decision, examples.get(decision.pk)) for decision in page],
        is_running=any(decision.running for decision in page),
    )


def _changes(revisions: Iterable[Revision]) -> dict[int | None, list[ShownPhrase]]:
    """By decision: how each revision differs from the one before it."""
    every = Revision.objects.filter(caption__in=[revision.caption_id for revision in revisions])
    texts = {(each.caption_id, each.version): normalise_phrases(each.phrases) for each in every}
    return {
        each.decision_id: marked_phrases(texts[each.caption_id, each.version - 1], each.phrases)
        for each in revisions
    }
