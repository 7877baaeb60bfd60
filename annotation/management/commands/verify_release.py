from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management import base
from exporters.manifest import verify
from pipeline.progress import terminal_progress
from pipeline.refusal import Refusal


class Command(base.Command):
    help = "Check every file of a release against the checksums in its manifest."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("release", metavar="RELEASE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        folder = Path(options["release"])
        with terminal_progress() as progress:
            result = verify(folder, progress)
        if result.problems:
            raise Refusal("\n  ".join([f"{folder} differs from its manifest:", *result.problems]))
        self.stdout.write(f"{folder} is intact: all {result.files:,} files match the manifest.")
