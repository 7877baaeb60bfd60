from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.management.base import plain_errors
from annotation.services import schema
from annotation.services.database_copies import copy_before_migration


class Command(migrate.Command):
    """Django's own, but one at a time, never on a newer database, and with a copy of SQLite taken first."""

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors(), schema.migrating():
            will_change = schema.is_out_of_date() and not (options["plan"] or options["check_unapplied"])
            if will_change and connection.vendor == "sqlite" and MigrationRecorder(connection).has_table():
                copy_before_migration()
            super().handle(*args, **options)
