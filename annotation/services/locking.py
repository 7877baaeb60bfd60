"""Transactions that behave alike on SQLite and PostgreSQL."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import batched

from django.conf import settings
from django.db import connection, transaction
from filelock import FileLock

from annotation.models import Campaign
from annotation.services.prepared import reload

ROWS_PER_TURN = 2000

# SQLite makes a waiting writer sleep and try again. Threads of one process hand over through this instead.
_sqlite_writer = threading.RLock()


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction. Keep it short: on SQLite every other writer waits for it."""
    with _sqlite_writer if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        yield


@contextmanager
def changing(campaign: Campaign) -> Iterator[None]:
    """A write transaction that holds the campaign's row, and brings `campaign` up to date with it."""
    with writing():
        reload(campaign, lock=True)
        yield


@contextmanager
def lock_across_processes(file_name: str, lock_id: int) -> Iterator[None]:
    """Lock `file_name` in the data directory on SQLite, or the advisory lock `lock_id` on PostgreSQL.

    The lock is independent of transactions, and a process's exit releases it.
    """
    if connection.vendor == "sqlite":
        with FileLock(settings.DOKODARE_HOME / file_name):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [lock_id])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock_id])


def lock_digest(hex_digest: str) -> AbstractContextManager[None]:
    """Digests share 256 lock files, so none needs deleting."""
    return lock_across_processes(f"locks/{hex_digest[:2]}", int(hex_digest[:15], 16))


def in_turns[Item](items: Iterable[Item]) -> Iterator[tuple[Item, ...]]:
    """Parts to write in a transaction each. SQLite has no queue: other processes need the gaps to get in."""
    held = 0.0
    for part in batched(items, ROWS_PER_TURN):
        time.sleep(held)
        start = time.monotonic()
        yield part
        held = time.monotonic() - start


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads that all see one moment and block nobody. Write nothing inside it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # Not atomic(), which begins IMMEDIATE and would hold the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
