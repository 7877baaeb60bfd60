"""Accounts made from a list of names."""

import base64
import csv
import io
from typing import Any

from django import forms
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotation.admin.invitations import RoleForm
from annotation.models import Membership, Role
from annotation.services import people
from annotation.services.accounts import filter_valid_secrets
from annotation.views import links
from annotation.views.pages import campaign_page, show
from annotation.views.results import get_result, redirect_to_result
from annotation.views.small_uploads import read_upload
from exporters.formats.spreadsheet import defuse
from pipeline.readers.people import MOST_PEOPLE, ListedPerson, read_people
from pipeline.refusal import Refusal

PREVIEW_SALT = "accounts-preview"


class AccountsForm(RoleForm):
    names = forms.CharField(
        label=_("Names, one on each line"), required=False, widget=forms.Textarea({"rows": 5})
    )
    table = forms.FileField(
        label=_("Or a table"),
        required=False,
        help_text=_("CSV or Excel, with a column called name or 名前, and optionally role or 役割."),
    )
    field_order = ["names", "table", "role"]

    def clean_names(self) -> list[ListedPerson]:
        lines = enumerate(self.cleaned_data["names"].splitlines(), 1)
        return [
            ListedPerson(_("line %(number)s") % {"number": number}, name.strip())
            for number, name in lines
            if name.strip()
        ]

    def clean_table(self) -> list[ListedPerson]:
        upload = self.cleaned_data["table"]
        self.notes: list[str] = []
        return read_upload(upload, read_people, self.notes) if upload else []

    def clean(self) -> None:
        if not self.errors and not 1 <= len(self.listed) <= MOST_PEOPLE:
            raise forms.ValidationError(_("List 1 to %(most)s people.") % {"most": MOST_PEOPLE})

    @property
    def listed(self) -> list[ListedPerson]:
        return self.cleaned_data["names"] + self.cleaned_data["table"]


@campaign_page(Role.MANAGER, "GET", "POST")
def accounts(request: HttpRequest, manager: Membership) -> HttpResponse:
    if "confirmed" in request.POST:
        return _create_accounts(request, manager, _unsign_people(request.POST["confirmed"]), Role.WORKER)
    if result := get_result(request):
        return (_show_links if "accounts" in result else _show_preview)(request, manager, result)
    form = AccountsForm(manager, request.POST or None, request.FILES or None)
    if form.is_valid():
        role = Role(form.cleaned_data["role"])
        try:
            if not form.cleaned_data["table"]:
                return _create_accounts(request, manager, form.listed, role)
            # A short file's encoding can be misdetected, and only a person can see that its names are wrong.
            rows = list(map(list, people.validate_people(manager, form.listed, role)))
            return redirect_to_result(request, {"people": rows, "notes": form.notes})
        except Refusal as refusal:
            form.add_error("names", forms.ValidationError(str(refusal).split("\n")))
    return show(request, manager, "admin/people/accounts.html", form=form)


def _unsign_people(signed: str) -> list[ListedPerson]:
    try:
        return [ListedPerson(*row) for row in signing.loads(signed, salt=PREVIEW_SALT)]
    except signing.BadSignature:
        raise Http404 from None


def _create_accounts(
    request: HttpRequest, manager: Membership, listed: list[ListedPerson], role: Role
) -> HttpResponse:
    made = people.create_accounts(manager, listed, role)
    return redirect_to_result(request, {"accounts": [(member.pk, secret) for member, secret in made]})


def _show_preview(request: HttpRequest, manager: Membership, result: dict[str, Any]) -> HttpResponse:
    return show(
        request,
        manager,
        "admin/people/accounts_preview.html",
        rows=[(name, Role(role).label) for _where, name, role in result["people"]],
        notes=result["notes"],
        confirmed=signing.dumps(result["people"], salt=PREVIEW_SALT),
    )


def _show_links(request: HttpRequest, manager: Membership, result: dict[str, Any]) -> HttpResponse:
    secret_by_member = dict(result["accounts"])
    valid = filter_valid_secrets(list(secret_by_member.values()))
    urls = {pk: links.sign_in_url(request, secret) for pk, secret in result["accounts"] if secret in valid}
    members = manager.campaign.members.filter(pk__in=secret_by_member).order_by("pk")
    rows = [(member.name, member.get_role_display(), urls.get(member.pk, "")) for member in members]
    context = {"rows": rows, "sheet": _encode_sheet(rows), "is_local": links.is_local(request)}
    return show(request, manager, "admin/people/accounts_made.html", 200, **context)


def _encode_sheet(rows: list[tuple[str, str, str]]) -> str:
    """Return `rows` as a CSV file in a data URL."""
    text = io.StringIO()
    header = (str(_("Name")), str(_("Role")), str(_("Sign-in link")))
    csv.writer(text).writerows(map(defuse, row) for row in [header, *rows])
    return f"data:text/csv;base64,{base64.b64encode(text.getvalue().encode('utf-8-sig')).decode()}"
