"""A backup's file: a ZIP archive that ends with the SHA-256 of every byte before it."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from socket import gethostname
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.utils.crypto import salted_hmac
from filelock import FileLock

from pipeline.atomic_files import TEMPORARY_SUFFIX, write_atomically
from pipeline.progress import Progress
from pipeline.refusal import Refusal

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret_key"
DAMAGED_NAMES = "damaged.json"
FILES = "files/"

# The archive's comment, which is the end of the file, is this and then the checksum in hexadecimal.
SEAL = b"Dokodare backup, SHA-256 "
CHECKSUM_LENGTH = 64
BLOCK = 2**20


@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int]  # by model
    files: int
    key_fingerprint: str


def fingerprint(secret_key: str) -> str:
    return salted_hmac("backup", "", secret_key, algorithm="sha256").hexdigest()


def table_name(model_label: str) -> str:
    return f"tables/{model_label}.jsonl"


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, json.dumps({"format_version": FORMAT_VERSION, **asdict(manifest)}, indent=1))


def read_manifest(archive: ZipFile) -> Manifest:
    fields = json.loads(archive.read(MANIFEST))
    if (version := fields.pop("format_version")) > FORMAT_VERSION:
        raise Refusal(
            f"{archive.filename} comes from a newer version of Dokodare: it has format version {version}. "
            "Nothing was changed. Upgrade Dokodare to open it."
        )
    return Manifest(**fields | {"migrations": [tuple(each) for each in fields["migrations"]]})


def write_damaged_names(archive: ZipFile, stored_names: list[str]) -> None:
    archive.writestr(DAMAGED_NAMES, json.dumps(stored_names))


def read_damaged_names(archive: ZipFile) -> set[str]:
    return set(json.loads(archive.read(DAMAGED_NAMES))) if DAMAGED_NAMES in archive.NameToInfo else set()


@contextmanager
def sealing(path: Path, progress: Progress) -> Iterator[ZipFile]:
    with (
        _lock_temporary_prefix(path.parent) as prefix,
        write_atomically(path, private=True, prefix=prefix) as file,
    ):
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = SEAL + b"0" * CHECKSUM_LENGTH
            yield archive
        file.write(_checksum(file, progress))


@contextmanager
def _lock_temporary_prefix(directory: Path) -> Iterator[str]:
    """Yield this installation's prefix for temporary files, after deleting those that killed backups left.

    A killed backup leaves one only where the file system has no unnamed files.
    """
    location = os.fsencode(f"{gethostname()}:{settings.DOKODARE_HOME}")
    prefix = f".{hashlib.sha256(location).hexdigest()[:8]}-"
    with FileLock(settings.DOKODARE_HOME / "backup.lock"):
        for path in directory.glob(f"{prefix}*{TEMPORARY_SUFFIX}"):
            path.unlink(missing_ok=True)
        yield prefix


@contextmanager
def unsealing(path: Path, progress: Progress) -> Iterator[ZipFile]:
    """Nothing is read from a file until all of it has been checked."""
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - len(SEAL) - CHECKSUM_LENGTH))
        if file.read(len(SEAL)) != SEAL:
            raise Refusal(f"{path} is damaged, cut short or not a backup: it has no checksum at its end.")
        if _checksum(file, progress) != file.read():
            raise Refusal(f"{path} is damaged: it does not match its checksum. Nothing was changed.")
        with ZipFile(file) as archive:
            yield archive


def _checksum(file: IO[bytes], progress: Progress) -> bytes:
    """Leaves the file at the place where the checksum belongs."""
    digest, end = hashlib.sha256(), file.seek(-CHECKSUM_LENGTH, os.SEEK_END)
    file.seek(0)
    while block := file.read(min(BLOCK, end - file.tell())):
        digest.update(block)
        progress("Checksum (MiB)", file.tell() // BLOCK, end // BLOCK)
    return digest.hexdigest().encode()
