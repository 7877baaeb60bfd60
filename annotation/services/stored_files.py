"""The default storage, a directory or S3, and the recorded size and hash of each file in it."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from annotation.models import StoredFile
from annotation.services.locking import writing

_ROWS_PER_QUERY = 2_000


class Digest(NamedTuple):
    size: int
    sha256: str


class FileRecord(NamedTuple):
    """A row of `StoredFile`, as a value that threads without a database connection can create."""

    name: str
    size: int
    sha256: str
    frames_sha256: str = ""
    is_backfilled: bool = False

    @property
    def digest(self) -> Digest:
        return Digest(self.size, self.sha256)


def stored_names(folder: str = "") -> Iterator[str]:
    folders, files = default_storage.listdir(folder)
    prefix = f"{folder}/" if folder else ""
    yield from (prefix + name for name in sorted(files))
    for name in sorted(folders):
        yield from stored_names(prefix + name)


def compute_digest(file: IO[bytes]) -> Digest:
    file.seek(0)
    sha256, size = hashlib.sha256(), 0
    while block := file.read(2**20):
        sha256.update(block)
        size += len(block)
    return Digest(size, sha256.hexdigest())


def read_digest(name: str) -> Digest | None:
    """Return the digest of the stored file `name`, or None if it is missing."""
    try:
        with default_storage.open(name) as file:
            return compute_digest(file)
    except FileNotFoundError:
        return None


def load_records(prefix: str = "") -> dict[str, FileRecord]:
    """Return the records whose names start with `prefix`, by name."""
    rows = StoredFile.objects.filter(name__startswith=prefix).values_list(*FileRecord._fields)
    return {row[0]: FileRecord(*row) for row in rows.iterator(_ROWS_PER_QUERY)}


def save_records(records: Iterable[FileRecord], *, overwrite: bool = True) -> None:
    rows = [StoredFile(**record._asdict()) for record in {record.name: record for record in records}.values()]
    if not rows:
        return
    with writing():
        if overwrite:
            fields = FileRecord._fields[1:]
            StoredFile.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["name"], update_fields=fields
            )
        else:
            StoredFile.objects.bulk_create(rows, ignore_conflicts=True)


def save_file(name: str, file: File) -> FileRecord:
    """Store `file` as `name`, replacing any file of that name, and record its size and hash."""
    digest = compute_digest(file)
    record = FileRecord(default_storage.save(name, file), *digest)
    save_records([record])
    return record


def delete_files(*names: str) -> None:
    """Delete stored files and their records. Pass a few hundred `names` at most."""
    for name in names:
        default_storage.delete(name)
    with writing():
        StoredFile.objects.filter(name__in=names).delete()
