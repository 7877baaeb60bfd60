from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotation.management import base
from annotation.services.backups.archive import Manifest
from annotation.services.backups.making import make_backup
from annotation.services.file_integrity import describe_damage
from pipeline.progress import terminal_progress

DAMAGED_FILES_EXIT_STATUS = 3


def contents(manifest: Manifest) -> str:
    counts = {f"{name}s": manifest.rows[f"annotation.{name}"] for name in ("campaign", "clip", "caption")}
    return ", ".join(f"{name}: {count:,}" for name, count in (counts | {"files": manifest.files}).items())


class Command(base.Command):
    help = "Write the whole installation to one file. People can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a new file")

    def handle(self, *, file: Path, **options: Any) -> None:
        with terminal_progress() as progress:
            manifest, damaged = make_backup(Path(file), progress)
        self.stdout.write(f"Wrote the backup {file} ({contents(manifest)})")
        if settings.DOKODARE_SECRET_KEY_FILE:
            self.stderr.write("It holds people's names, their sign-ins and the secret key. Keep it private.")
        else:
            self.stderr.write("It holds people's names and sign-ins, but not DOKODARE_SECRET_KEY. Keep both.")
        if damaged:
            message = f"The backup holds everything else. {describe_damage(damaged)}"
            raise CommandError(message, returncode=DAMAGED_FILES_EXIT_STATUS)
