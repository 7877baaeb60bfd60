"""Adding clips by upload or from a folder on the server, and importing captions."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from annotation import access
from annotation.admin.transfer_forms import (
    AllowanceForm,
    CaptionOptionsForm,
    CaptionsForm,
    ClipsForm,
    FolderForm,
)
from annotation.admin.transfers import back_to_list, show_transfers
from annotation.models import Membership, Role, Transfer
from annotation.services import allowed_folders, transfers, uploads
from annotation.views.pages import campaign_page, show
from pipeline.media import limits
from pipeline.refusal import Refusal

Kind = Transfer.Kind


class FileForm(forms.Form):
    path = forms.CharField(strip=False)
    file = forms.FileField(allow_empty_file=True)


class WithdrawalForm(forms.Form):
    withdraw = forms.IntegerField()


def _posted(request: HttpRequest) -> tuple[Any, ...]:
    return (request.POST, request.FILES) if request.method == "POST" else ()


def _refusal(form: forms.Form) -> JsonResponse:
    name, errors = next(iter(form.errors.items()))
    return JsonResponse({"detail": f"{strip_tags(str(form[name].label))}: {errors[0]}"}, status=400)


@campaign_page(Role.MANAGER, "GET", "POST")
def upload(request: HttpRequest, manager: Membership) -> HttpResponse:
    """The page's script posts the options here, then each video to `upload_file`, and then starts the job."""
    form = ClipsForm(*_posted(request))
    if not form.is_bound:
        return show_transfers(
            request,
            manager,
            "admin/import_upload.html",
            Kind.UPLOAD,
            form=form,
            most_bytes=limits.MAX_BYTES,
            most_gigabytes=limits.MAX_BYTES // 10**9,
            most_minutes=limits.MAX_SECONDS // 60,
            most_files=uploads.MOST_FILES,
        )
    if not form.is_valid():
        return _refusal(form)
    try:
        transfer = transfers.create(manager, Kind.UPLOAD, form.options(), form.tables())
    except Refusal as refusal:
        return JsonResponse({"detail": str(refusal)}, status=400)
    where = [manager.campaign.slug, transfer.pk]
    addresses = {
        "files": reverse("admin:upload-file", args=where),
        "start": reverse("admin:transfer", args=where),
    }
    return JsonResponse(addresses, status=201)


@campaign_page(Role.MANAGER, "POST")
def upload_file(request: HttpRequest, manager: Membership, transfer_id: int) -> HttpResponse:
    transfer = get_object_or_404(manager.campaign.transfers, pk=transfer_id, kind=Kind.UPLOAD)
    form = FileForm(request.POST, request.FILES)
    if not form.is_valid():
        return _refusal(form)
    try:
        uploads.receive(transfer, f"{uploads.CLIPS}/{form.cleaned_data['path']}", form.cleaned_data["file"])
    except Refusal as refusal:
        return JsonResponse({"detail": str(refusal)}, status=400)
    return JsonResponse({}, status=201)


@campaign_page(Role.MANAGER, "GET", "POST")
def from_folder(request: HttpRequest, manager: Membership) -> HttpResponse:
    allowed = list(manager.campaign.allowed_folders.order_by("path"))
    form = FolderForm([folder.path for folder in allowed], *_posted(request))
    if form.is_valid():
        try:
            allowed_folders.locate(manager.campaign, form.cleaned_data["folder"], form.cleaned_data["below"])
        except Refusal as refusal:
            form.add_error("below", str(refusal))
        else:
            transfer = transfers.create(manager, Kind.FOLDER, form.options(), form.tables())
            transfers.start(manager, transfer)
            return back_to_list(transfer)
    return show_transfers(
        request,
        manager,
        "admin/import_folder.html",
        Kind.FOLDER,
        form=form,
        allowed=allowed,
        allowance=AllowanceForm(),
    )


@campaign_page(Role.MANAGER, "POST")
def allow_folder(request: HttpRequest, manager: Membership) -> HttpResponse:
    access.owner(request)
    try:
        if (withdrawal := WithdrawalForm(request.POST)).is_valid():
            folder = get_object_or_404(
                manager.campaign.allowed_folders, pk=withdrawal.cleaned_data["withdraw"]
            )
            allowed_folders.withdraw(manager, folder)
        elif (allowance := AllowanceForm(request.POST)).is_valid():
            allowed_folders.allow(manager, allowance.cleaned_data["path"])
        else:
            messages.error(request, _("Give the folder's whole path on the server."))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("admin:import-folder", manager.campaign.slug)


@campaign_page(Role.MANAGER, "GET", "POST")
def captions(request: HttpRequest, manager: Membership) -> HttpResponse:
    form = CaptionsForm(*_posted(request))
    if form.is_valid():
        options = form.options() | {"file": form.cleaned_data["captions"][0].name}
        transfer = transfers.create(manager, Kind.CAPTIONS, options, form.tables())
        transfers.start(manager, transfer)
        return back_to_list(transfer)
    return show_transfers(request, manager, "admin/import_captions.html", Kind.CAPTIONS, form=form)


@campaign_page(Role.MANAGER, "GET", "POST")
def captions_again(request: HttpRequest, manager: Membership, transfer_id: int) -> HttpResponse:
    """The same file with other options."""
    transfer = get_object_or_404(manager.campaign.transfers, pk=transfer_id, kind=Kind.CAPTIONS)
    form = CaptionOptionsForm(*_posted(request), initial=transfer.options | transfer.options["columns"])
    if form.is_valid():
        transfers.start(manager, transfer, **form.options())
        return back_to_list(transfer)
    return show(request, manager, "admin/import_again.html", form=form, transfer=transfer)
