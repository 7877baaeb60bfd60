"""What a worker reads before going on: the terms to agree to, and changes to the guidelines."""

from difflib import SequenceMatcher

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.models import Campaign, Membership, PastGuidelines, Role
from annotation.services import consent, guidelines
from annotation.views.pages import campaign_page, show
from annotation.views.shown import Piece, difference

# Below this, two lines are different lines and not one that was reworded.
LIKENESS_OF_A_REWORDING = 0.5


class VersionForm(forms.Form):
    version = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)


@campaign_page(Role.WORKER, "GET", "POST")
def agree(request: HttpRequest, member: Membership) -> HttpResponse:
    if (form := VersionForm(request.POST)).is_valid():
        consent.agree(member, form.cleaned_data["version"])
    elif text := consent.current_text(member.campaign):
        given = text.consents.filter(member=member).first()
        return show(request, member, "work/consent.html", text=text, given=given)
    return redirect("work", member.campaign.slug)


@campaign_page(Role.WORKER, "GET", "POST")
def guideline_changes(request: HttpRequest, member: Membership) -> HttpResponse:
    campaign = member.campaign
    if (form := VersionForm(request.POST)).is_valid():
        guidelines.mark_seen(member, form.cleaned_data["version"])
    elif member.has_new_guidelines:
        seen = campaign.past_guidelines.get(version=member.guidelines_seen)
        return show(request, member, "work/guideline_changes.html", lines=changed_lines(seen, campaign))
    return redirect("work", campaign.slug)


def changed_lines(old: PastGuidelines, new: PastGuidelines | Campaign) -> list[list[Piece]]:
    before, after = _lines(old), _lines(new)
    lines = []
    for change, i, j, k, m in SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes():
        removed, added = before[i:j], after[k:m]
        if change == "equal":
            lines += [[Piece(line)] for line in added]
            continue
        while removed and added and _is_reworded(removed[0], added[0]):
            lines.append(difference(removed.pop(0), added.pop(0)))
        lines += [[Piece(line, "del")] for line in removed] + [[Piece(line, "ins")] for line in added]
    return lines


def _is_reworded(old: str, new: str) -> bool:
    return SequenceMatcher(a=old, b=new).ratio() >= LIKENESS_OF_A_REWORDING


def _lines(version: PastGuidelines | Campaign) -> list[str]:
    examples = [
        f"{'○' if each['is_good'] else '✕'} {each['sentence']} {each['why']}" for each in version.examples
    ]
    return [line.strip() for line in version.guidelines.split("\n") + examples if line.strip()]
