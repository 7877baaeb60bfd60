"""What a crowd worker sees before and after their batch."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from annotation.models import Batch, CrowdLink, Membership, Role, User
from annotation.services import crowd
from annotation.views.accounts import sign_in
from annotation.views.links import secret_page
from annotation.views.pages import campaign_page, show
from pipeline.refusal import Refusal

SECONDS_BEFORE_RETURN = 2


@secret_page
def arrive(request: HttpRequest, secret: str) -> HttpResponse:
    link = CrowdLink.with_secret(secret)
    if link is None:
        return render(request, "accounts/link_closed.html", status=403)
    arrival = _read_arrival(request, link)
    member = arrival.get_member()
    if member and member.batch_left:
        if not crowd.resume_batch(arrival, member):
            messages.warning(request, _("Finish this earlier batch first. Then open the new link again."))
        return redirect("work", link.campaign.slug)
    if not arrival.find_undelivered_guest() and (reason := crowd.get_blocking_reason(arrival)):
        # Under a new submission id, an earlier batch's completion page would complete a study for no work.
        finished = link.batches.filter(worker=member)
        if (
            finished.filter(submission_id__in=["", arrival.submission_id])
            if arrival.submission_id
            else finished
        ):
            return redirect("work", link.campaign.slug)
        return render(request, "crowd/closed.html", {"reason": reason}, status=403)
    if request.method == "POST":
        try:
            if request.POST.get("platform_id", "").strip() and not arrival.platform_id:
                raise Refusal(_("That is not a Prolific ID. Copy it from your Prolific account."))
            sign_in(request, crowd.start_batch(arrival))
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())
        return redirect("work", link.campaign.slug)
    needs_practice = link.campaign.practice_size and not (member and member.has_practised)
    context = {"link": link, "arrival": arrival, "returning": member, "needs_practice": needs_practice}
    return render(request, "crowd/arrive.html", context)


def _read_arrival(request: HttpRequest, link: CrowdLink) -> crowd.Arrival:
    in_address = crowd.normalize_platform_id(request.GET.get("PROLIFIC_PID", ""))
    platform_id = in_address or crowd.normalize_platform_id(request.POST.get("platform_id", ""))
    return crowd.Arrival(
        link,
        _get_returning_guest(request, platform_id),
        platform_id,
        crowd.normalize_platform_id(request.GET.get("SESSION_ID", "")),
        # Signing in rotates this cookie, so a browser keeps the value only if that response never arrived.
        browser_key=request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""),
    )


def _get_returning_guest(request: HttpRequest, platform_id: str) -> User | None:
    """Only the browser's session authenticates. Another id means another person at the same computer."""
    user = request.user
    if not isinstance(user, User) or not user.is_guest:
        return None
    batches = Batch.objects.filter(worker__user=user).exclude(platform_id="")
    ids = {each.lower() for each in batches.values_list("platform_id", flat=True)}
    return None if platform_id and ids and platform_id not in ids else user


@campaign_page(Role.WORKER, "GET", "POST")
def batch(request: HttpRequest, worker: Membership) -> HttpResponse:
    batches = list(crowd.get_batches(worker.campaign).filter(worker=worker).order_by("-pk"))
    if not batches:
        raise Http404
    if request.method == "POST":
        crowd.finish_early(worker)
        return redirect("batch", worker.campaign.slug)
    latest, *earlier = batches
    if not latest.finished_at:
        return redirect("work", worker.campaign.slug)
    response = show(request, worker, "crowd/finished.html", batch=latest, earlier=earlier)
    # Without an id, only the code on this page can match the batch to its submission.
    if latest.link.return_url and latest.platform_id:
        # Not a 302, which the policy's form-action would stop when a form has led here.
        response["Refresh"] = f"{SECONDS_BEFORE_RETURN}; url={iri_to_uri(latest.link.return_url)}"
    return response
