import json
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from typing import Any

from annotation.management import base
from exporters.compare import Change, compare

EXAMPLES = 5


class Command(base.Command):
    help = "Show what changed between two releases: settings, clips, splits and captions."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("old", metavar="OLD", type=Path)
        parser.add_argument("new", metavar="NEW", type=Path)
        parser.add_argument("--json", action="store_true", help="print every change, one JSON object a line")

    def handle(self, *args: Any, **options: Any) -> None:
        by_kind = defaultdict(list)
        for change in compare(Path(options["old"]), Path(options["new"])):
            by_kind[change.kind].append(change)
        for kind, changes in sorted(by_kind.items()):
            if options["json"]:
                for change in changes:
                    self.stdout.write(json.dumps(change._asdict(), ensure_ascii=False))
            else:
                self._summarise(kind, changes)
        if not by_kind and not options["json"]:
            self.stdout.write("The two releases have the same settings, clips, splits and captions.")

    def _summarise(self, kind: str, changes: list[Change]) -> None:
        self.stdout.write(f"{kind.capitalize()}: {len(changes):,}")
        for change in changes[:EXAMPLES]:
            values = (change.old, change.new)
            if not kind.endswith(("added", "removed")):
                shown = " -> ".join("none" if value in (None, "") else str(value) for value in values)
            else:
                shown = change.old or change.new
            self.stdout.write(f"  {change.subject}: {shown}")
        if len(changes) > EXAMPLES:
            self.stdout.write(f"  and {len(changes) - EXAMPLES:,} more, which --json lists")
