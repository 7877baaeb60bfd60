"""The list of a campaign's captions, and decisions on everything that its filter matches."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotation.admin.previews import PreviewedForm, redirect_to_history
from annotation.filters import CaptionFilter
from annotation.models import COUNTED, Basis, Decision, Membership, Role, Status
from annotation.services import bulk_review
from annotation.services.review import reviewable
from annotation.services.revisions import list_approvable_ids
from annotation.views.pages import campaign_page, show
from annotation.views.paging import newest_first
from annotation.views.shown import shown

Kind = Decision.Kind

EXAMPLE_COUNT = 10


class RejectionForm(PreviewedForm):
    reason = forms.CharField(label=_("Reason, which the workers will see"), max_length=500, label_suffix="")


@campaign_page(Role.REVIEWER)
def listing(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    chosen = CaptionFilter(reviewer.campaign, request.GET)
    page = newest_first(request, chosen.captions())
    return show(
        request, reviewer, "admin/captions.html", filter=chosen, page=page, captions=shown(reviewer, page)
    )


@campaign_page(Role.REVIEWER, "GET", "POST")
def decide(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    chosen = CaptionFilter(reviewer.campaign, request.GET)
    rejects = request.GET.get("verdict") == Kind.REJECT
    form = (RejectionForm if rejects else PreviewedForm)(request.POST or None)
    preview = form.preview
    # Unless the filter names a status, a verdict that somebody has already given is not overturned.
    status = chosen.chosen.get("status", Status.PENDING)
    captions = reviewable(reviewer, chosen.captions()).filter(status=status)
    captions = captions.exclude(status=Status.REJECTED if rejects else Status.APPROVED)
    needs_slots = not rejects and status not in COUNTED
    if form.is_valid():
        captions = captions.filter(changed_at__lte=preview.seen_at)
        ids = list_approvable_ids(captions) if needs_slots else list(captions.values_list("pk", flat=True))
        details = {"reason": form.cleaned_data["reason"]} if rejects else {}
        kind = Kind.REJECT if rejects else Kind.APPROVE
        decision = bulk_review.confirm_preview(reviewer, kind, ids, preview, basis=Basis.BULK, **details)
        return redirect_to_history(request, decision, preview.caption_count)

    count = matching_count = captions.count()
    riskiest = captions.order_by("-risk")
    with_findings = captions.exclude(rules="")
    if needs_slots:
        approvable = set(list_approvable_ids(captions))
        count = len(approvable)
        finding_count = len(approvable.intersection(with_findings.values_list("pk", flat=True)))
        example_ids = [pk for pk in riskiest.values_list("pk", flat=True) if pk in approvable][:EXAMPLE_COUNT]
        riskiest = riskiest.filter(pk__in=example_ids)
    else:
        finding_count = with_findings.count()
    form.record_preview(preview, count)
    return show(
        request,
        reviewer,
        "admin/decide.html",
        form=form,
        rejects=rejects,
        count=count,
        without_slot_count=matching_count - count,
        with_findings=finding_count,
        captions=shown(reviewer, riskiest[:EXAMPLE_COUNT]),
    )
