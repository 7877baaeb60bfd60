"""Automatic copies: of the embedded database daily and before a migration, and of either before a restore."""

import logging
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from pipeline.atomic_files import TEMPORARY_SUFFIX, write_atomically
from pipeline.refusal import Refusal

logger = logging.getLogger(__name__)

DAILY_COPIES = 5
MAX_COPY_AGE = timedelta(days=30)
SECONDS_BETWEEN_LOOKS = 600
COPY_PATTERNS = ("daily-*", "before-*")
# Version 0.1.0 called its temporary file "draft".
TEMPORARY_PATTERNS = (f"*{TEMPORARY_SUFFIX}*", "draft")


def copy_before_migration() -> None:
    _copy_database(f"before-migration-{timezone.localtime():%Y-%m-%d-%H%M%S}")


def get_safety_backup_path() -> Path:
    return _create_directory() / f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M%S-%f}.zip"


def replace_copies() -> None:
    """Delete every copy, since each may hold a name that has just been erased, and take a new daily one."""
    if _find_files(*COPY_PATTERNS, *TEMPORARY_PATTERNS):
        with _lock_directory():  # waits for a copy that began before the erasure
            _delete_files(_find_files(*COPY_PATTERNS, *TEMPORARY_PATTERNS))
        if connection.vendor == "sqlite":
            _update_daily_copies()


def start_daily_copies() -> None:
    threading.Thread(target=_copy_daily, name="daily copies", daemon=True).start()


def _copy_daily() -> None:
    while True:
        _update_daily_copies()
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _update_daily_copies() -> None:
    try:
        _copy_database(f"daily-{timezone.localdate()}")
        oldest = time.time() - MAX_COPY_AGE.total_seconds()
        _delete_files(_find_files("daily-*.sqlite3")[:-DAILY_COPIES])
        _delete_files([path for path in _find_files("before-*") if path.stat().st_mtime < oldest])
    except (Refusal, OSError) as error:
        logger.error("%s", error)


def _copy_database(name: str) -> None:
    database = Path(str(settings.DATABASES["default"]["NAME"]))
    path = _get_directory() / f"{name}.sqlite3"
    with _lock_directory():
        if path.exists():
            return
        try:
            _delete_files(_find_files(*TEMPORARY_PATTERNS))
            # A copy must never take the room that workers' captions need.
            if shutil.disk_usage(path.parent).free < 2 * database.stat().st_size:
                raise OSError("the disk is nearly full")
            with (
                write_atomically(path, private=True, named=True) as file,
                closing(sqlite3.connect(database)) as source,
                closing(sqlite3.connect(file.name)) as target,
            ):
                source.backup(target)
        except (OSError, sqlite3.Error) as error:
            raise Refusal(f"Could not copy the database to {path}: {error}") from error


def _get_directory() -> Path:
    return Path(settings.DOKODARE_COPIES or settings.DOKODARE_HOME / "copies")


def _create_directory() -> Path:
    _get_directory().mkdir(mode=0o700, parents=True, exist_ok=True)
    return _get_directory()


def _lock_directory() -> FileLock:
    return FileLock(_create_directory() / "draft.lock")


def _find_files(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in _get_directory().glob(pattern))


def _delete_files(paths: list[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
