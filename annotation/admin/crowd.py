"""Crowd links, the batches done through them, and checking completion codes."""

from collections import Counter
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from annotation.admin.invitations import EntranceForm, entrances_page
from annotation.models import Batch, CrowdLink, Membership, Role
from annotation.services import code_checks, crowd
from annotation.services.code_checks import Verdict
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.results import get_result, redirect_to_result
from annotation.views.small_uploads import read_upload
from pipeline.readers.submissions import Submission, pasted_submissions, read_submissions
from pipeline.refusal import Refusal

MAX_CELLS = 6
MAX_CELL_LENGTH = 48


class CrowdLinkForm(EntranceForm):
    platform = forms.ChoiceField(label=_("Platform"), choices=CrowdLink.Platform.choices)
    batch_size = forms.IntegerField(label=_("Captions in a batch"), initial=20, min_value=1, max_value=10_000)
    batches_per_person = forms.IntegerField(
        label=_("Batches for one person"), initial=1, min_value=1, max_value=1000
    )
    return_url = forms.URLField(
        label=_("Prolific's completion URL"), required=False, max_length=500, assume_scheme="https"
    )
    field_order = ["platform", "batch_size", "batches_per_person"]

    def clean_return_url(self) -> str:
        url = self.cleaned_data["return_url"]
        if (self.cleaned_data.get("platform") == CrowdLink.Platform.PROLIFIC) != bool(url):
            raise forms.ValidationError(_("Prolific needs this, and other platforms leave it empty."))
        if url and urlsplit(url).scheme not in ("http", "https"):
            raise forms.ValidationError(forms.URLField.default_error_messages["invalid"])
        return url


class CodesForm(forms.Form):
    codes = forms.CharField(
        label=_("Paste the codes, or the platform's whole table"),
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )
    table = forms.FileField(label=_("Or its CSV or Excel file"), required=False)

    def clean_codes(self) -> list[Submission]:
        try:
            return pasted_submissions(self.cleaned_data["codes"])
        except Refusal as refusal:
            raise forms.ValidationError(f"Cannot read the text: {refusal}") from None

    def clean_table(self) -> list[Submission]:
        upload = self.cleaned_data["table"]
        self.notes: list[str] = []
        return read_upload(upload, read_submissions, self.notes) if upload else []

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["codes"]) == bool(self.cleaned_data["table"]):
            raise forms.ValidationError(_("Paste some codes or choose a file, but not both."))


@campaign_page(Role.MANAGER, "GET", "POST")
def crowd_links(request: HttpRequest, manager: Membership) -> HttpResponse:
    own = CrowdLink.objects.filter(campaign=manager.campaign).annotate(finished=Count("batches__finished_at"))
    form = CrowdLinkForm(request.POST or None)
    return entrances_page(request, manager, own, form, "admin/crowd/links.html", "crowd")


@campaign_page(Role.MANAGER)
def batches(request: HttpRequest, manager: Membership) -> HttpResponse:
    every = crowd.get_batches(manager.campaign)
    namesakes = Batch.objects.filter(
        link__campaign=manager.campaign, platform_id=OuterRef("platform_id")
    ).exclude(worker=OuterRef("worker"))
    listed = every.annotate(shares_id=Exists(namesakes.exclude(platform_id="")))
    page = page_of(request, listed.order_by("-pk"))
    return show(request, manager, "admin/crowd/batches.html", page=page)


@campaign_page(Role.MANAGER, "GET", "POST")
def codes(request: HttpRequest, manager: Membership) -> HttpResponse:
    form = CodesForm(request.POST, request.FILES) if request.method == "POST" else CodesForm()
    if form.is_valid():
        checked = code_checks.check(manager, form.cleaned_data["codes"] or form.cleaned_data["table"])
        return redirect_to_result(request, _serialize_check(checked) | {"notes": form.notes})
    result = get_result(request)
    context = _present_check(manager, result) if result else {}
    return show(request, manager, "admin/crowd/codes.html", 200, form=form, **context)


def _serialize_check(checked: code_checks.CheckResult) -> dict[str, Any]:
    rows = [
        {
            "row": each.submission.row,
            "code": each.submission.code,
            "cells": [Truncator(cell).chars(MAX_CELL_LENGTH) for cell in each.submission.cells[:MAX_CELLS]],
            "verdict": each.verdict,
            "batch_id": each.batch_id,
            "earlier_row": each.earlier_row,
        }
        for each in sorted(checked.codes, key=lambda each: list(Verdict).index(each.verdict))
    ]
    accepted = [each.submission for each in checked.codes if each.verdict == Verdict.VALID]
    return {
        "checked": rows,
        "joined_count": checked.joined_count,
        "surplus_count": checked.surplus_count,
        "lacks_senders": any(
            each.code and not (each.identifiers.sender_id or each.identifiers.sender_name)
            for each in accepted
        ),
    }


def _present_check(manager: Membership, result: dict[str, Any]) -> dict[str, Any]:
    batches = crowd.get_batches(manager.campaign).in_bulk()
    counts = Counter(row["verdict"] for row in result["checked"])
    return result | {
        "checked": [
            row | {"verdict": Verdict(row["verdict"]), "batch": batches.get(row["batch_id"])}
            for row in result["checked"]
        ],
        "counts": [(verdict, counts[verdict]) for verdict in Verdict],
    }
