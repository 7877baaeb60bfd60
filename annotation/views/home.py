from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotation import access
from annotation.services.tallies import tally


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """The user's campaigns. A worker who has only one goes straight to it."""
    members = list(access.memberships(access.signed_in(request)).order_by("-campaign"))
    if len(members) == 1 and not members[0].reviews:
        return redirect("work", members[0].campaign.slug)
    cards = [(member, tally(member.campaign) if member.reviews else None) for member in members]
    return render(request, "home.html", {"cards": cards})
