"""The files of a transfer, in the default storage, where a worker on another machine finds them too."""

import hashlib
import shutil
from itertools import batched
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Transfer, Upload
from annotation.services.errors import Conflict
from annotation.services.locking import writing
from annotation.services.stored_files import compute_digest, delete_files, load_records, save_file
from pipeline.media.limits import MAX_BYTES
from pipeline.progress import Progress
from pipeline.refusal import Refusal

# The folder of the videos, among the uploads.
CLIPS = "clips"
MOST_FILES = 20_000
LONGEST_PATH = 1000  # in bytes
LONGEST_NAME = 255


def receive(transfer: Transfer, path: str, file: File) -> None:
    """Safe to repeat: a file that is sent again takes the place of the first."""
    if transfer.state != Transfer.State.UPLOADING:
        raise Conflict(_("This import has already begun, so it takes no more files."))
    parts = path.split("/")
    is_too_long = len(path.encode()) > LONGEST_PATH or any(len(p.encode()) > LONGEST_NAME for p in parts)
    if is_too_long or {"", ".", ".."} & set(parts) or {"\0", "\\"} & set(path):
        raise Refusal(_("This file's name cannot be used. Rename it."))
    if file.size > MAX_BYTES:
        raise Refusal(_("This file is over the limit of %(size)s GB.") % {"size": MAX_BYTES // 10**9})
    if transfer.uploads.exclude(path=path).count() >= MOST_FILES:
        raise Refusal(_("One upload takes %(count)s files at most.") % {"count": f"{MOST_FILES:,}"})
    name = hashlib.sha256(f"{transfer.pk}/{path}".encode()).hexdigest()
    try:
        stored_as = save_file(f"uploads/{name}", file).name
    except OSError as error:
        raise Refusal(
            _("The server could not keep this file: %(cause)s.") % {"cause": error.strerror}
        ) from error
    with writing():
        Upload.objects.update_or_create(transfer=transfer, path=path, defaults={"stored_as": stored_as})
        Transfer.objects.filter(pk=transfer.pk).update(changed_at=timezone.now())


def fetch(transfer: Transfer, folder: Path, progress: Progress) -> None:
    """Put each upload below `folder`, under its path."""
    uploads, records = list(transfer.uploads.all()), load_records("uploads/")
    for done, upload in enumerate(uploads):
        progress("Fetching the uploaded files", done, len(uploads))
        target = folder / upload.path
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with default_storage.open(upload.stored_as) as stored, target.open("wb+") as copy:
                shutil.copyfileobj(stored, copy, 2**20)
                if (record := records.get(upload.stored_as)) and compute_digest(copy) != record.digest:
                    raise Refusal(f"The upload {target} was damaged in the storage. Upload it again.")
        except OSError as error:
            raise Refusal(f"Cannot fetch the upload {target}: {error.strerror or 'it is gone'}.") from error


def discard(transfer: Transfer) -> None:
    for part in batched(list(transfer.uploads.all()), 500):
        delete_files(*(upload.stored_as for upload in part))
        with writing():
            Upload.objects.filter(pk__in=[upload.pk for upload in part]).delete()
