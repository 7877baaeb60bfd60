"""A campaign's members, and what a manager can do to each."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation.admin.log import ACCESS_KINDS
from annotation.models import Credential, Membership, Role, Status
from annotation.services import accounts, crowd_identity, erasure, people
from annotation.services.errors import Forbidden
from annotation.services.names import get_name_key
from annotation.views import links
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.results import get_result, redirect_to_result

MEMBERS_PER_PAGE = 50
KINDS = {
    "": (_("All"), Q()),
    "staff": (_("Managers and reviewers"), ~Q(role=Role.WORKER)),
    "workers": (_("Workers with an account"), Q(role=Role.WORKER, user__is_guest=False)),
    "crowd": (_("Crowd workers"), Q(user__is_guest=True)),
    "imported": (_("Known from imports"), Q(user=None)),
    "suspended": (_("Suspended"), Q(standing=Membership.Standing.SUSPENDED)),
}


class MemberFilter(forms.Form):
    q = forms.CharField(label=_("Name or pseudonym"), required=False, widget=forms.SearchInput)
    kind = forms.ChoiceField(
        label=_("Kind of member"), required=False, choices={key: title for key, (title, _q) in KINDS.items()}
    )


class ActionForm(forms.Form):
    action = forms.CharField()
    role = forms.CharField(required=False)
    token = forms.IntegerField(required=False)
    review_again = forms.BooleanField(required=False)


@campaign_page(Role.MANAGER)
def members(request: HttpRequest, manager: Membership) -> HttpResponse:
    form = MemberFilter(request.GET)
    key, kind = (
        (get_name_key(form.cleaned_data["q"]), form.cleaned_data["kind"]) if form.is_valid() else ("", "")
    )
    listed = (
        manager.campaign.members.filter(KINDS[kind][1])
        .select_related("user")
        .order_by("standing", "role", "name")
    )
    matches = (
        [each for each in listed if key in get_name_key(each.name) or key == each.pseudonym]
        if key
        else listed
    )
    page = page_of(request, matches, MEMBERS_PER_PAGE)
    return show(request, manager, "admin/people/members.html", page=page, filter=form)


@campaign_page(Role.MANAGER, "GET", "POST")
def person(request: HttpRequest, manager: Membership, member_id: int) -> HttpResponse:
    member = get_object_or_404(manager.campaign.members, pk=member_id)
    if (form := ActionForm(request.POST)).is_valid():
        issued = _describe_issued_access(member)
        if secret := _act(manager, member, form.cleaned_data):
            return redirect_to_result(request, secret)
        messages.success(request, _("The change is made."))
        if issued and not accounts.count_issued_access(member):
            summary = ", ".join(f"{label}: {count:,}" for label, count in issued)
            messages.warning(request, _("These no longer work: %(summary)s.") % {"summary": summary})
        return redirect(request.path)
    return show(
        request,
        manager,
        "admin/people/person.html",
        person=member,
        secret=_present_secret(request),
        is_local=links.is_local(request),
        roles=people.grantable_roles(manager),
        outranks=people.outranks(manager, member),
        holds_account=people.holds_account(manager, member),
        holds_tokens=people.holds_tokens(manager, member),
        issued=_describe_issued_access(member),
        aliases=[alias for alias in member.list_aliases() if alias != member],
        can_separate=crowd_identity.can_separate(member),
        written=member.captions.count(),
        approved=member.captions.filter(status=Status.APPROVED).count(),
        tokens=Credential.objects.filter(user=member.user, kind=Credential.Kind.TOKEN).order_by("pk"),
        consents=member.consents.select_related("text").order_by("-pk"),
        rounds=member.practice_rounds.exclude(score=None).order_by("-pk")[:10],
    )


def _describe_issued_access(member: Membership) -> list[tuple[Any, int]]:
    return [(ACCESS_KINDS[kind], count) for kind, count in accounts.count_issued_access(member).items()]


def _present_secret(request: HttpRequest) -> dict[str, str] | None:
    result = get_result(request)
    if result and not accounts.filter_valid_secrets(list(result.values())):
        messages.warning(
            request, _("The link or token that this page showed has been used, replaced or revoked.")
        )
        return None
    return {"link": links.sign_in_url(request, result["link"])} if result and "link" in result else result


def _act(manager: Membership, member: Membership, given: dict[str, Any]) -> dict[str, str]:
    """Returns the secret of the link or token that it made, by its kind."""
    match given["action"]:
        case "reset":
            return {"link": people.reset_password(manager, member)}
        case "token":
            return {"token": people.issue_token(manager, member)}
        case "revoke":
            people.revoke_token(manager, member, given["token"])
        case "role":
            people.change_role(manager, member, given["role"])
        case "suspend":
            people.suspend(manager, member, review_again=given["review_again"])
        case "reinstate":
            people.reinstate(manager, member)
        case "separate":
            crowd_identity.separate_worker(manager, member)
        case "waive" | "require":
            people.set_practised(manager, member, given["action"] == "waive")
    return {}


@campaign_page(Role.MANAGER, "GET", "POST")
def erase(request: HttpRequest, manager: Membership, member_id: int) -> HttpResponse:
    member = get_object_or_404(manager.campaign.members, pk=member_id)
    if not people.holds_account(manager, member):
        raise Forbidden(_("Only the owner can do that to this account."))
    if "erase" not in request.POST:
        context = {"found": erasure.find_mentions(member), "issued": _describe_issued_access(member)}
        return show(request, manager, "admin/people/erase.html", 200, person=member, **context)
    erasure.erase(manager, member, in_notes="notes" in request.POST, in_captions="captions" in request.POST)
    messages.success(request, _("The person is erased. Their captions stay under this pseudonym."))
    return redirect("admin:person", manager.campaign.slug, member.pk)
