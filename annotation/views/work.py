"""The worker's screen."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.models import Caption, Membership, Report, Role
from annotation.services import gate, guidelines, queue
from annotation.views.pages import campaign_page, show


@campaign_page(Role.WORKER)
def work(request: HttpRequest, member: Membership) -> HttpResponse:
    if route := _comes_first(member):
        return redirect(route, member.campaign.slug)
    if not member.guidelines_seen:
        guidelines.mark_seen(member, member.campaign.guidelines_version)
    # The script claims too, but by then the browser could have been loading the first clip.
    held = queue.claim(member)
    return show(
        request,
        member,
        "work/work.html",
        first_clip=held[0].clip_id if held else None,
        causes=Report.Cause.choices,
        written=Caption.objects.filter(worker=member).count(),
    )


def _comes_first(member: Membership) -> str | None:
    """The route of a page that takes this one's place. Each obstacle has one of its own name."""
    if member.batch_left == 0:
        return "batch"
    return gate.obstacle(member) or ("guideline-changes" if member.has_new_guidelines else None)
