"""Making a backup while people work."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.models import Campaign, User
from annotation.services import database_copies, log
from annotation.services.backups import archive, tables
from annotation.services.backups.archive import Manifest
from annotation.services.file_integrity import DamagedFile, find_damaged_files
from annotation.services.locking import snapshot
from annotation.services.stored_files import Digest, stored_names
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal

# Only an import writes under these prefixes, and it names each file by its content.
CLIP_FILE_PREFIXES = ("videos/", "filmstrips/")


def make_backup(path: Path, progress: Progress = silent) -> tuple[Manifest, list[DamagedFile]]:
    """Also return the stored files that are damaged or missing. They do not stop the backup."""
    if is_installation_empty():
        raise Refusal(
            f"There is nothing to back up: {describe_database()} has no campaign and no account but the "
            "owner's. No backup was made. Check DOKODARE_HOME and DATABASE_URL."
        )
    if path.exists() or path.is_symlink():
        raise Refusal(f"{path} already exists. Give the name of a new file.")
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise Refusal(f"{path} is inside the storage, which the backup would hold. Put it elsewhere.")
    with _create_archive(path, progress) as backup:
        manifest, digests = _add_contents(backup, progress)
        damaged = find_damaged_files(progress, digests)
        archive.write_damaged_names(backup, [file.name for file in damaged])
    log.record(None, None, "backup-made")
    return manifest, damaged


def make_safety_backup(progress: Progress) -> Path:
    """Back up all that a restore replaces. That excludes the clips' files, which it never deletes."""
    path = database_copies.get_safety_backup_path()
    with _create_archive(path, progress) as backup:
        _add_contents(backup, progress, CLIP_FILE_PREFIXES)
    return path


def is_installation_empty() -> bool:
    """The owner's account alone is not data: the first start makes it."""
    return not (Campaign.objects.exists() or User.objects.filter(is_superuser=False).exists())


def describe_database() -> str:
    name = connection.settings_dict["NAME"]
    return str(settings.DOKODARE_HOME) if connection.vendor == "sqlite" else f"the database {name}"


@contextmanager
def _create_archive(path: Path, progress: Progress) -> Iterator[ZipFile]:
    try:
        with archive.sealing(path, progress) as backup:
            yield backup
    except OSError as error:
        raise Refusal(f"Could not make the backup {path}: {error}") from error


def _add_contents(
    backup: ZipFile, progress: Progress, excluded_prefixes: tuple[str, ...] = ()
) -> tuple[Manifest, dict[str, Digest]]:
    with snapshot():
        made_at = timezone.now().isoformat(timespec="seconds")
        migrations = sorted(MigrationLoader(connection).applied_migrations)
        rows = _add_tables(backup, progress)
    # After the rows, because a file is always stored before a row refers to it.
    names = [name for name in stored_names() if not name.startswith(excluded_prefixes)]
    digests = _add_files(backup, names, progress)
    manifest = Manifest(made_at, migrations, rows, len(digests), archive.fingerprint(settings.SECRET_KEY))
    if settings.DOKODARE_SECRET_KEY_FILE:
        backup.writestr(archive.SECRET_KEY, settings.SECRET_KEY)
    archive.write_manifest(backup, manifest)
    return manifest, digests


def _add_tables(backup: ZipFile, progress: Progress) -> dict[str, int]:
    models = {model._meta.label_lower: model for model in tables.every_model(apps)}
    rows = {label: model._base_manager.count() for label, model in models.items()}
    done = 0
    for label, model in models.items():
        with backup.open(archive.table_name(label), "w", force_zip64=True) as file:
            for count in tables.dump(model, file):
                progress("Saving rows", done := done + count, sum(rows.values()))
    return rows


def _add_files(backup: ZipFile, names: list[str], progress: Progress) -> dict[str, Digest]:
    """Return the digest of each file that was copied whole. `find_damaged_files` reports the others."""
    digests = {}
    for done, name in enumerate(names, 1):
        try:
            stored = default_storage.open(name)
        except FileNotFoundError, PermissionError:
            continue  # unreadable, or deleted since the listing, as an upload is once it has been imported
        sha256, size = hashlib.sha256(), 0
        # A bare ZipInfo is not compressed, which would gain nothing on video.
        with stored, backup.open(ZipInfo(archive.FILES + name), "w", force_zip64=True) as file:
            while block := stored.read(archive.BLOCK):
                sha256.update(block)
                size += file.write(block)
        digests[name] = Digest(size, sha256.hexdigest())
        progress("Saving files", done, len(names))
    return digests
