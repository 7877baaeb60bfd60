"""Find and replace within a slot, and the spelling variants that suggest what to replace."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotation.admin.previews import PreviewedForm, redirect_to_history
from annotation.models import Decision, Membership, Role
from annotation.services import bulk_review, jobs, summaries
from annotation.services.findings import rule_settings
from annotation.services.replacing import Replacement
from annotation.services.review import reviewable
from annotation.services.tallies import every_caption
from annotation.templatetags.captions import SLOT_QUESTIONS
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.shown import difference
from pipeline.text.normalise import normalise

PHRASES_PER_PAGE = 50


class ReplaceForm(forms.Form):
    slot = forms.ChoiceField(label=_("Slot"), choices=SLOT_QUESTIONS, label_suffix="")
    find = forms.CharField(label=_("Find"), max_length=100, label_suffix="")
    replace = forms.CharField(label=_("Replace with"), max_length=100, required=False, label_suffix="")

    def replacement(self) -> Replacement:
        slot, find, replace = (self.cleaned_data[name] for name in self.fields)
        return Replacement(slot, normalise(find) or find, normalise(replace))


@campaign_page(Role.REVIEWER, "GET", "POST")
def replace(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    form = ReplaceForm(request.GET or None)
    if not form.is_valid():
        return show(request, reviewer, "admin/replace.html", form=form)
    replacement = form.replacement()
    confirmation = PreviewedForm(request.POST or None)
    preview = confirmation.preview
    captions = reviewable(reviewer, every_caption(reviewer.campaign))
    rules = rule_settings(reviewer.campaign)
    if confirmation.is_valid():
        ids = replacement.list_caption_ids(captions.filter(changed_at__lte=preview.seen_at), rules)
        decision = bulk_review.confirm_preview(
            reviewer, Decision.Kind.REPLACE, ids, preview, **vars(replacement)
        )
        return redirect_to_history(request, decision, preview.caption_count)

    plan = replacement.build_plan(captions, rules)
    confirmation.record_preview(preview, plan.caption_count)
    page = page_of(request, plan.changes, PHRASES_PER_PAGE)
    return show(
        request,
        reviewer,
        "admin/replace.html",
        form=form,
        confirmation=confirmation,
        plan=plan,
        count=plan.caption_count,
        page=page,
        rows=[(difference(change.old, change.new), change) for change in page],
    )


@campaign_page(Role.REVIEWER)
def spellings(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    latest = summaries.latest(reviewer.campaign, jobs.SPELLINGS)
    return show(request, reviewer, "admin/spellings.html", latest=latest)
