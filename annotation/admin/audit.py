"""The audit of the low-risk remainder."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.admin.previews import redirect_to_history
from annotation.models import Membership, Role
from annotation.services import assessment, audits
from annotation.views.pages import campaign_page, show
from pipeline.audit import upper_bound


class StartForm(forms.Form):
    sample_size = forms.IntegerField(
        label=_("Captions to read"), min_value=1, max_value=5000, initial=300, label_suffix=""
    )


class CloseForm(forms.Form):
    audit = forms.IntegerField()
    approve = forms.BooleanField(required=False)
    count = forms.IntegerField(min_value=0, required=False)
    confirm = forms.BooleanField(required=False)


@campaign_page(Role.REVIEWER, "GET", "POST")
def audit(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    campaign = reviewer.campaign
    every = campaign.audits.defer("remainder").select_related("reviewer", "approval")
    if (closing := CloseForm(request.POST)).is_valid():
        values = closing.cleaned_data
        chosen = get_object_or_404(every, pk=values["audit"])
        if not values["approve"]:
            audits.close(reviewer, chosen)
            return redirect("admin:audit", campaign.slug)
        approval = audits.approve_remainder(reviewer, chosen, values["count"], is_confirmed=values["confirm"])
        return redirect_to_history(request, approval, values["count"])
    form = StartForm(request.POST or None)
    if form.is_valid():
        audits.start(reviewer, form.cleaned_data["sample_size"])
        return redirect(reverse("admin:review", args=[campaign.slug], query={"audit": 1}))

    past = every.exclude(closed_at=None).order_by("-pk")[:20]
    unassessed_count = assessment.waiting(campaign).count()
    if current := audits.open_audit(reviewer):
        outcome = audits.outcome(current)
        count = 0 if outcome.unread else len(audits.list_remainder_ids(reviewer, current))
        return show(
            request,
            reviewer,
            "admin/audit.html",
            past=past,
            audit=current,
            outcome=outcome,
            count=count,
            omitted_count=current.unsampled - count,
            unassessed=unassessed_count,
        )
    return show(
        request,
        reviewer,
        "admin/audit.html",
        past=past,
        form=form,
        low_risk=audits.low_risk(reviewer).count(),
        unassessed=unassessed_count,
        best_bounds=[(size, upper_bound(0, size)) for size in (100, 300, 1000)],
    )
