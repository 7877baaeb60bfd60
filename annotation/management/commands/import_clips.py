from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management import base
from annotation.services import log
from annotation.services.campaigns import find_campaign
from annotation.services.clip_import import import_clips
from pipeline.progress import terminal_progress
from pipeline.readers.sources import add_sources_option
from pipeline.refusal import Refusal

NAMES_SHOWN = 20


class Command(base.Command):
    help = "Add the videos below a folder, and wait until they are playable. A clip's label is its folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        files: dict[str, Any] = {"action": "append", "default": [], "type": Path, "metavar": "FILE"}
        parser.add_argument("folder", type=Path, metavar="DIR")
        base.add_campaign_argument(parser)
        parser.add_argument(
            "--captions-per-clip", type=int, metavar="N", help="the campaign's target (5 at first)"
        )
        parser.add_argument("--list", help="import only the clips in this list; may be repeated", **files)
        parser.add_argument("--exclude", help="leave out the clips in this list; may be repeated", **files)
        add_sources_option(parser)
        parser.add_argument(
            "--classes",
            type=Path,
            metavar="FILE",
            help="the labels' Japanese names (default: an actionlist.csv in or above DIR, or beside a list)",
        )
        parser.add_argument("--prefix", default="", metavar="NAME", help="put NAME/ before each clip's id")

    def handle(self, *args: Any, **options: Any) -> None:
        with terminal_progress() as progress:
            report = import_clips(
                options["campaign"],
                options["folder"],
                prefix=options["prefix"],
                lists=options["list"],
                excludes=options["exclude"],
                sources=options["sources"],
                classes=options["classes"],
                captions_per_clip=options["captions_per_clip"],
                progress=progress,
            )
        if report.added:
            log.record(None, find_campaign(options["campaign"]), "clips-imported", count=report.added)
        self.stdout.write(
            f"Clips added to {options['campaign']}: {report.added:,}. Already there: {report.known:,}."
        )
        max_names = None if options["verbosity"] > 1 else NAMES_SHOWN
        for line in report.format_notes(max_names, ": add -v 2 to see them all"):
            self.stdout.write(line)
        if errors := report.format_errors():
            raise Refusal("\n".join([f"Files refused: {len(errors):,}. The rest were kept.", *errors]))
