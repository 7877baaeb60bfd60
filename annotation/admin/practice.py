"""Choosing practice clips, writing their model answers, and setting the round."""

from functools import partial

from django import forms
from django.contrib import messages
from django.db.models import Avg, Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation.models import Clip, Lane, Membership, PracticeRound, Role
from annotation.services import practice
from annotation.views.charts import bar_chart
from annotation.views.edits import Edit
from annotation.views.pages import campaign_page, show
from annotation.views.practice import posted_phrases

CANDIDATES_SHOWN = 6


class RoundForm(forms.Form):
    size = forms.IntegerField(
        label=_("Clips in a round"),
        min_value=0,
        max_value=50,
        help_text=_("0 turns practice off. With more practice clips than this, a second try gets new ones."),
    )
    pass_mark = forms.IntegerField(
        label=_("Pass mark, out of 100"),
        required=False,
        min_value=1,
        max_value=100,
        help_text=_(
            "Leave it empty and everyone who finishes passes. Good answers often score only 60, so try 40."
        ),
    )


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Clip's name or label"), required=False, widget=forms.SearchInput)


@campaign_page(Role.MANAGER, "GET", "POST")
def set_up(request: HttpRequest, manager: Membership) -> HttpResponse:
    campaign = manager.campaign
    labels = {name: field.label for name, field in RoundForm.base_fields.items()}
    edit = Edit(
        request, campaign, lambda: {"size": campaign.practice_size, "pass_mark": campaign.pass_mark}, labels
    )
    form = RoundForm(request.POST or None, initial=edit.initial)
    if form.is_valid():
        if edit.save(form.cleaned_data, partial(practice.set_up, manager)):
            messages.success(request, _("The settings are saved."))
            return redirect(request.path)
        form = RoundForm(initial=edit.initial)

    search, candidates = SearchForm(request.GET), practice.candidates(campaign)
    if search.is_valid() and (text := search.cleaned_data["q"]):
        candidates = candidates.filter(Q(name__icontains=text) | Q(label_ja__icontains=text))
    else:
        candidates = candidates.filter(lane=Lane.FRESH, ticket__isnull=False).order_by("-ticket")
    entries = practice.practice_clips(campaign).select_related("clip").order_by("clip__name")
    rounds = PracticeRound.objects.filter(worker__campaign=campaign).exclude(score=None)
    by_score = dict(rounds.values_list("score").annotate(Count("pk")))
    tens = [(f"{ten}", sum(by_score.get(ten + unit, 0) for unit in range(10))) for ten in range(0, 101, 10)]
    return show(
        request,
        manager,
        "admin/practice.html",
        form=form,
        edit=edit,
        filter=search,
        entries=entries.annotate(mean=Avg("questions__score")),
        candidates=candidates[:CANDIDATES_SHOWN],
        chart=by_score and bar_chart(str(_("Rounds by score")), tens),
    )


@campaign_page(Role.MANAGER, "GET", "POST")
def model_answers(request: HttpRequest, manager: Membership, clip_number: int) -> HttpResponse:
    clip = get_object_or_404(Clip, campaign=manager.campaign, pk=clip_number)
    if request.method == "POST":
        change = practice.remove_model_answer if "remove" in request.POST else practice.add_model_answer
        with posted_phrases(request) as phrases:
            change(manager, clip, phrases)
        return redirect(request.path)
    entry = practice.practice_clips(manager.campaign).filter(clip=clip).first()
    return show(request, manager, "admin/model_answers.html", clip=clip, entry=entry)
