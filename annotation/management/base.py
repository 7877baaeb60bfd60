"""What every command shares: a data folder that is ready, and refusals without a traceback."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, IntegrityError, ProgrammingError
from django.db.transaction import TransactionManagementError

from annotation.services import schema
from pipeline.refusal import Refusal


def add_campaign_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--campaign", default="default", metavar="SLUG", help="the campaign (default: default)"
    )


def prepare_database() -> None:
    """Create the database, or bring it up to date."""
    with schema.migrating():
        is_out_of_date = schema.is_out_of_date()
    if is_out_of_date:
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CommandError(refusal) from None
    except DatabaseError as error:
        # On a full disk SQLite ends the transaction itself, and Django then stumbles while it tidies up.
        cause = error.__context__ if isinstance(error, TransactionManagementError) else error
        if cause is None or isinstance(cause, IntegrityError | ProgrammingError):
            raise  # a fault of ours, whose traceback is wanted
        raise CommandError(f"The database could not be used: {cause}") from error
    except KeyboardInterrupt:
        raise CommandError("Interrupted.", returncode=130) from None


class Command(BaseCommand):
    needs_database = True
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.stderr.style_func = None  # progress and notes go there too, and are not errors
        with plain_errors():
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
