"""Which version the database is at, and bringing it up to date."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotation.services.locking import lock_across_processes
from pipeline.refusal import Refusal

Migration = tuple[str, str]  # an app's label and a migration's name

MIGRATION_LOCK = 0x646F6B6F  # any number that nothing else in the database locks


def refuse_newer(what: str, migrations: Iterable[Migration], loader: MigrationLoader) -> None:
    known = {*loader.disk_migrations, *(old for new in loader.replacements.values() for old in new.replaces)}
    if unknown := sorted(set(migrations) - known):
        raise Refusal(
            f"{what} comes from a newer version of Dokodare: it has the migration {'.'.join(unknown[0])}. "
            "Nothing was changed. Upgrade Dokodare to open it."
        )


def is_out_of_date() -> bool:
    """Refuses a database from a newer version."""
    executor = MigrationExecutor(connection)
    place = settings.DOKODARE_HOME if connection.vendor == "sqlite" else "The database"
    refuse_newer(str(place), executor.loader.applied_migrations, executor.loader)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def migrating() -> Iterator[None]:
    """Commands that start together, on one machine or on several, must not both migrate."""
    with lock_across_processes("setup.lock", MIGRATION_LOCK):
        yield
