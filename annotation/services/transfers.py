"""Imports and exports that are asked for in the browser: starting, running, stopping and clearing up."""

import logging
import re
import threading
import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.models import Campaign, Membership, ReleaseCounter, Transfer
from annotation.services import jobs, uploads
from annotation.services.errors import Conflict
from annotation.services.locking import changing, writing
from annotation.services.stored_files import delete_files, save_file
from pipeline.progress import Progress
from pipeline.refusal import Refusal

logger = logging.getLogger(__name__)

State = Transfer.State

# A transfer that kills its process, as by running out of memory, must not do so for ever.
# Each death doubles the wait for the next run, so a burst of restarts does not use these up.
MOST_RUNS = 10
KEEP_IMPORTS_FILES = timedelta(days=7)
SECONDS_BETWEEN_REPORTS = 0.5
LINES_KEPT = 200
LONGEST_LINE = 1000

STOPPED = gettext_noop("A manager stopped this.")
CRASHED = gettext_noop("Something went wrong on the server. Its log has the details.")
INTERRUPTED = gettext_noop("The server stopped several times while it was doing this.")


def create(
    manager: Membership, kind: str, options: Mapping[str, Any], tables: Mapping[str, Sequence[File]]
) -> Transfer:
    """With its tables, by their purpose. It takes further files until it is started."""
    with writing():
        transfer = Transfer.objects.create(
            campaign=manager.campaign, started_by=manager, kind=kind, options=options
        )
    try:
        for purpose, files in tables.items():
            for number, file in enumerate(files):
                uploads.receive(transfer, f"{purpose}/{number}/{file.name}", file)
    except Refusal:
        remove(transfer)
        raise
    return transfer


def can_start(transfer: Transfer) -> bool:
    is_rehearsed = transfer.state == State.DONE and transfer.options.get("dry_run", False)
    return is_rehearsed or transfer.state in (State.UPLOADING, State.FAILED)


def start(manager: Membership, transfer: Transfer, **changed_options: Any) -> None:
    """For the first time, after a failure, or after a dry run."""
    with changing(manager.campaign):
        transfer.refresh_from_db()
        if not can_start(transfer):
            raise Conflict(_("This has already been started."))
        if transfer.kind in (Transfer.Kind.UPLOAD, Transfer.Kind.CAPTIONS) and not transfer.uploads.exists():
            raise Refusal(_("There are no uploaded files to import. Upload them again."))
        _change(
            Transfer.objects.filter(pk=transfer.pk),
            options=transfer.options | changed_options,
            started_by=manager,
            state=State.WAITING,
            runs=0,
            counts={},
            notes="",
            error="",
        )
        jobs.request(jobs.TRANSFER, transfer.pk)


def stop(transfer: Transfer) -> None:
    """The job notices when it next reports progress."""
    _change(_busy(transfer.pk), state=State.FAILED, error=STOPPED)


def remove(transfer: Transfer) -> None:
    """The entry and its files. What it imported stays."""
    if transfer.is_busy:
        raise Conflict(_("Stop it first."))
    _discard_files(transfer)
    with writing():
        transfer.delete()


def assign_release_number(transfer: Transfer) -> None:
    """Give `transfer` its campaign's next release number, unless an earlier run did."""
    with changing(transfer.campaign):
        if transfer.release_number is None:
            counter, _created = ReleaseCounter.objects.get_or_create(campaign=transfer.campaign)
            transfer.release_number = counter.last_number = counter.last_number + 1
            counter.save()
            Transfer.objects.filter(pk=transfer.pk).update(release_number=transfer.release_number)


def forget_caption_imports(campaign: Campaign) -> None:
    """For erasing a person, whom an uploaded table, its name, its bad rows or a message may name."""
    for transfer in campaign.transfers.filter(kind=Transfer.Kind.CAPTIONS):
        stop(transfer)
        transfer.refresh_from_db()
        remove(transfer)


def run(transfer_id: int) -> bool:
    """The job. Each kind of work is safe to repeat, so after a kill it simply starts again."""
    _clear_old_files()
    if not _change(_busy(transfer_id), state=State.RUNNING, runs=F("runs") + 1, stage="", done=0, total=0):
        return False
    transfer = Transfer.objects.select_related("campaign", "started_by__user").get(pk=transfer_id)
    running = Transfer.objects.filter(pk=transfer_id, state=State.RUNNING)
    if transfer.runs > MOST_RUNS:
        _change(running, state=State.FAILED, error=INTERRUPTED)
        return False
    try:
        _carry_out(transfer, running)
    except Exception:
        logger.exception("The transfer %s failed", transfer)
        _change(running, state=State.FAILED, error=CRASHED)
    if Transfer.objects.filter(pk=transfer_id, state=State.DONE) and not transfer.options.get("dry_run"):
        uploads.discard(transfer)
    return False


def _carry_out(transfer: Transfer, running: QuerySet[Transfer]) -> None:
    # Imported here so that a web server whose jobs run in Celery never loads the video libraries.
    from annotation.services.transfer_work import WORK, Outcome
    from pipeline.media.store import scratch_folder

    outcome, progress, state = Outcome(), _reporter(running), State.DONE
    # Messages are kept in English, and the page translates those that it can.
    with scratch_folder(settings.DOKODARE_HOME / "transferring") as scratch, translation.override(None):
        try:
            uploads.fetch(transfer, scratch, progress)
            WORK[transfer.kind](transfer, scratch, outcome, progress)
        except Refusal as refusal:
            outcome.errors.insert(0, str(refusal))
            state = State.FAILED
        product, size = _keep(transfer, outcome.product)
    notes, error = (_for_managers(lines, scratch) for lines in (outcome.notes, outcome.errors))
    results = {"counts": outcome.counts, "notes": notes, "error": error, "product_bytes": size}
    # A stop that came too late does not hide that the work was done.
    finished = Transfer.objects.filter(pk=transfer.pk).exclude(state=State.WAITING)
    if not _change(finished, state=state, product=product, **results) and product:
        delete_files(product)


def _keep(transfer: Transfer, product: Path | None) -> tuple[str, int]:
    _discard_product(transfer)
    if product is None:
        return "", 0
    with product.open("rb") as file:
        record = save_file(f"downloads/{transfer.pk}{product.suffix}", File(file))
    return record.name, record.size


def _reporter(running: QuerySet[Transfer]) -> Progress:
    job_thread = threading.current_thread()
    next_report: dict[str, float] = {}

    def report(stage: str, done: int, total: int) -> None:
        if time.monotonic() < next_report.get(stage, 0):
            return
        next_report[stage] = time.monotonic() + SECONDS_BETWEEN_REPORTS
        is_wanted = _change(running, stage=stage, done=done, total=total)
        if threading.current_thread() is not job_thread:
            connection.close()
        if not is_wanted:
            raise Refusal(STOPPED)

    return report


def _for_managers(messages: Sequence[str], scratch: Path) -> str:
    """Files go by the names that the manager knows, and nothing tells where the server keeps things."""
    lines = "\n".join(messages).split("\n")
    if len(lines) > LINES_KEPT:  # the last line of a refusal says what to do
        lines[LINES_KEPT - 1 : -1] = [f"… and {len(lines) - LINES_KEPT:,} more."]
    text = re.sub(rf"{re.escape(str(scratch))}/({uploads.CLIPS}/|\w+/\d+/)", "", "\n".join(lines))
    text = re.sub(rf"{re.escape(str(scratch))}(/\w+)?", "the folder", text)
    for folder in settings.MEDIA_ROOT, settings.DOKODARE_HOME:
        text = text.replace(str(folder), "the data folder")
    # A name on the disk need not be UTF-8, and PostgreSQL cannot keep a NUL.
    text = text.encode(errors="replace").decode().replace("\0", "")
    return "\n".join(line[:LONGEST_LINE] for line in text.split("\n"))


def _clear_old_files() -> None:
    idle = Transfer.objects.filter(changed_at__lt=timezone.now() - KEEP_IMPORTS_FILES)
    imports = idle.exclude(kind=Transfer.Kind.RELEASE).exclude(state__in=[State.WAITING, State.RUNNING])
    for transfer in imports.exclude(uploads=None, product=""):
        _discard_files(transfer)


def _discard_files(transfer: Transfer) -> None:
    uploads.discard(transfer)
    _discard_product(transfer)


def _discard_product(transfer: Transfer) -> None:
    if transfer.product:
        delete_files(transfer.product)
        _change(Transfer.objects.filter(pk=transfer.pk), product="", product_bytes=0)


def _busy(transfer_id: int) -> QuerySet[Transfer]:
    return Transfer.objects.filter(pk=transfer_id, state__in=[State.WAITING, State.RUNNING])


def _change(transfers: QuerySet[Transfer], **values: Any) -> bool:
    with writing():
        return bool(transfers.update(changed_at=timezone.now(), **values))
