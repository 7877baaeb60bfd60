"""What the import and release pages share: the list of transfers, and what a manager can do with each."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Role, Transfer
from annotation.services import log, transfers
from annotation.views.files import send_stored
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from pipeline.refusal import Refusal

Kind = Transfer.Kind

TRANSFERS_PER_PAGE = 10
PAGES = {
    Kind.UPLOAD: "admin:imports",
    Kind.FOLDER: "admin:import-folder",
    Kind.CAPTIONS: "admin:import-captions",
    Kind.RELEASE: "admin:releases",
}
COUNTS = {
    "added": _("Added"),
    "joined": _("Joined to their captions"),
    "repaired": _("Repaired"),
    "updated": _("Corrected"),
    "approved": _("Approved"),
    "good_rows": _("Good rows"),
    "surplus": _("Surplus"),
    "with_findings": _("With findings"),
    "known": _("Already there"),
    "new_clips": _("New clips"),
    "bad_rows": _("Bad rows"),
    "refused": _("Files refused"),
    "unlisted": _("In no list"),
    "excluded": _("Excluded"),
    "missing": _("Listed, but missing"),
    "unmatched_exclusions": _("Exclusions that match nothing"),
    "other_files": _("Not videos"),
    "captions": _("Captions"),
    "train": _("Clips in train"),
    "dev": _("Clips in dev"),
    "test": _("Clips in test"),
    "left_out": _("Captions left out"),
    "videos_included": _("Videos"),
    "videos_withheld": _("STAIR videos withheld"),
    "videos_missing": _("Clips without video"),
}
SHOWN_AT_ZERO = ("added", "train", "dev", "test")
STAGES = {
    "Fetching the uploaded files": _("Fetching the uploaded files"),
    "Looking for videos": _("Looking for videos"),
    "Importing clips": _("Importing clips"),
    "Reading captions": _("Reading captions"),
    "Writing captions": _("Writing captions"),
    "Comparing captions": _("Comparing captions"),
    "Updating captions": _("Updating captions"),
    "Checking stored files": _("Checking stored files"),
    "Counting words": _("Counting words"),
    "Copying videos": _("Copying videos"),
    "Writing formats": _("Writing formats"),
    "Computing checksums": _("Computing checksums"),
    "Saving to disk": _("Saving to disk"),
    "Packing the zip": _("Packing the zip"),
}


@dataclass(frozen=True)
class ShownTransfer:
    transfer: Transfer
    files: int

    @property
    def subject(self) -> str:
        options = self.transfer.options
        if self.transfer.kind == Kind.RELEASE:
            return ", ".join(options["settings"]["formats"])
        if self.transfer.kind == Kind.FOLDER:
            return "/".join(filter(None, [options["folder"], options["below"]]))
        return options.get("file", "")

    @property
    def stage(self) -> Any:
        return STAGES.get(self.transfer.stage, "") if self.transfer.state == Transfer.State.RUNNING else ""

    @property
    def counts(self) -> list[tuple[Any, int]]:
        counts = self.transfer.counts
        shown = [name for name in COUNTS if counts.get(name) or (name in counts and name in SHOWN_AT_ZERO)]
        return [(COUNTS[name], counts[name]) for name in shown]

    @property
    def error(self) -> str:
        """What the import and export services say has no translation, and stays in English."""
        return gettext(self.transfer.error) if self.transfer.error else ""

    @property
    def can_start(self) -> bool:
        has_input = self.files > 0 or self.transfer.kind in (Kind.FOLDER, Kind.RELEASE)
        return has_input and transfers.can_start(self.transfer)


def show_transfers(
    request: HttpRequest, manager: Membership, template: str, kind: str, **context: Any
) -> HttpResponse:
    """A page for starting one kind of transfer, above either the releases or all the imports."""
    kinds = [kind] if kind == Kind.RELEASE else set(Kind) - {Kind.RELEASE}
    listed = manager.campaign.transfers.filter(kind__in=kinds).select_related("started_by")
    page = page_of(request, listed.annotate(files=Count("uploads")).order_by("-pk"), TRANSFERS_PER_PAGE)
    shown = [ShownTransfer(transfer, transfer.files) for transfer in page]
    return show(request, manager, template, kind=kind, page=page, transfers=shown, **context)


def back_to_list(transfer: Transfer) -> HttpResponse:
    return redirect(PAGES[Kind(transfer.kind)], transfer.campaign.slug)


@campaign_page(Role.MANAGER, "POST")
def act(request: HttpRequest, manager: Membership, transfer_id: int) -> HttpResponse:
    transfer = get_object_or_404(manager.campaign.transfers, pk=transfer_id)
    try:
        match request.POST.get("action"):
            case "start":
                transfers.start(manager, transfer)
            case "import":
                transfers.start(manager, transfer, dry_run=False)
            case "stop":
                transfers.stop(transfer)
            case "remove":
                transfers.remove(transfer)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return back_to_list(transfer)


@campaign_page(Role.MANAGER)
def download(request: HttpRequest, manager: Membership, transfer_id: int) -> HttpResponseBase:
    transfer = get_object_or_404(manager.campaign.transfers, pk=transfer_id)
    if not transfer.product:
        raise Http404
    if transfer.kind != Kind.RELEASE:
        return send_stored(request, transfer.product, download_name=f"bad-rows-{transfer.pk}.csv")
    response = send_stored(request, transfer.product, download_name=f"{transfer.release_name}.zip")
    if request.method == "GET":
        log.record(manager.user, manager.campaign, "release-downloaded", count=transfer.counts["captions"])
    return response
