import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotation.management import base
from annotation.management.commands.backup import contents
from annotation.models import Campaign, Caption
from annotation.services.backups.archive import fingerprint
from annotation.services.backups.making import describe_database, is_installation_empty
from annotation.services.backups.restoring import restore_backup
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal


class Command(base.Command):
    help = "Restore a backup into an empty installation, on either database and either storage."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace everything that is here now")
        parser.add_argument("--yes", action="store_true", help="do not ask at a terminal before overwriting")

    def handle(self, *, file: Path, overwrite: bool, yes: bool, **options: Any) -> None:
        if overwrite and sys.stdin.isatty() and not (yes or is_installation_empty()):
            self._confirm_overwrite(file)
        with terminal_progress() as progress:
            result = restore_backup(Path(file), overwrite, progress)
        manifest = result.manifest
        self.stdout.write(f"Restored the backup of {manifest.made_at} ({contents(manifest)})")
        if result.safety_backup:
            self.stdout.write(f"To undo this, restore {result.safety_backup} with --overwrite.")
        if result.erased_count:
            self.stdout.write(
                f"People in the backup who had been erased here, and stay so: {result.erased_count:,}"
            )
        key_file = settings.DOKODARE_SECRET_KEY_FILE
        if manifest.key_fingerprint != fingerprint(key_file.read_text() if key_file else settings.SECRET_KEY):
            self.stderr.write(
                "This installation's secret key is not the original's, so people must sign in again, and "
                "earlier invitation and crowd links no longer work. DOKODARE_SECRET_KEY sets the key."
            )
        self.stderr.write("Restart any server or worker of this installation that is running.")

    def _confirm_overwrite(self, file: Path) -> None:
        counts = f"campaigns: {Campaign.objects.count():,}, captions: {Caption.objects.count():,}"
        self.stderr.write(
            f"This replaces everything in {describe_database()} ({counts}) with {file}. Type yes to continue."
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise Refusal("Nothing was changed.")
