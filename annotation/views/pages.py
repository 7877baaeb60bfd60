"""What every page of a campaign shares: who is looking, the navigation, and what a refusal looks like."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.models import Membership, Role
from annotation.services.errors import Barred, Forbidden
from pipeline.refusal import Refusal

type MemberView[**Arguments] = Callable[Concatenate[HttpRequest, Membership, Arguments], HttpResponseBase]


def campaign_page[**Arguments](
    role: Role, *methods: str
) -> Callable[[MemberView[Arguments]], Callable[..., Any]]:
    """Gives the view the signed-in member in place of the campaign's slug, if their role reaches `role`."""

    def decorate(view: MemberView[Arguments]) -> Callable[..., Any]:
        @require_http_methods(methods or ["GET", "HEAD"])
        @wraps(view)
        def respond(request: HttpRequest, slug: str, *args: Any, **kwargs: Any) -> HttpResponseBase:
            try:
                member = access.member(request, slug, role)
            except Barred:
                return render(request, "accounts/suspended.html", {"slug": slug}, status=403)
            try:
                with timezone.override(member.campaign.time_zone):
                    return view(request, member, *args, **kwargs)
            except Refusal as refusal:
                if request.method == "POST" and "GET" in methods:
                    messages.error(request, str(refusal))
                    return redirect(request.get_full_path())
                status = 403 if isinstance(refusal, Forbidden) else 400
                return show(request, member, "refused.html", status=status, refusal=refusal)

        return respond

    return decorate


def show(
    request: HttpRequest, member: Membership, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    return render(
        request, template, {"member": member, "campaign": member.campaign, **context}, status=status
    )
