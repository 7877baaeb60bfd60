from contextlib import suppress
from typing import Any

from django.db import DatabaseError

from annotation.management import base
from annotation.services.checkups import list_checkups
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal


class Command(base.Command):
    help = "Check the database, broker, storage, disk, FFmpeg, dictionary, queue and jobs."
    needs_database = False

    def handle(self, **options: Any) -> None:
        with suppress(DatabaseError):  # its own checkup reports that, and the others still run
            base.prepare_database()
        failed, lines = [], []
        with terminal_progress() as progress:
            for name, checkup in list_checkups(progress).items():
                try:
                    verdict, finding = "ok", checkup()
                except Exception as error:  # each library has its own, and any of them is the finding
                    verdict, finding = "FAILED", str(error).strip()
                    failed.append(name)
                lines += [f"{verdict:7}{name:12}{line.strip()}" for line in finding.split("\n")]
        self.stdout.write("\n".join(lines))
        if failed:
            raise Refusal(f"These need attention: {', '.join(failed)}.")
