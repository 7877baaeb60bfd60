from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson

from annotation.management import base
from annotation.services.campaigns import find_campaign
from annotation.services.findings import rule_settings
from pipeline.checks import RuleSettings
from pipeline.progress import terminal_progress
from pipeline.readers.captions import CaptionReader
from pipeline.readers.columns import add_column_option
from pipeline.risk.whole_file import check_rows


class Command(base.Command):
    help = (
        "Check the captions in a file and score their risk. Prints a JSON line for each row; stores nothing."
    )
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="as for import_captions, but clip is optional"
        )
        parser.add_argument("--campaign", metavar="SLUG", help="use its rule settings, not the defaults")
        parser.add_argument(
            "--language", choices=("ja", "en"), default="ja", help="of the messages (default: ja)"
        )
        add_column_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        settings = RuleSettings()
        if options["campaign"]:
            base.prepare_database()
            settings = rule_settings(find_campaign(options["campaign"]))
        reader = CaptionReader(options["file"], options["columns"], clip_required=False)
        rows = reader.read_all()
        for note in reader.notes:
            self.stderr.write(note)
        with terminal_progress() as progress:
            results = check_rows(rows, settings, progress)
        for number, (findings, risk) in enumerate(results, 1):
            line = {
                "row": number,
                "findings": [finding.as_json(options["language"]) for finding in findings],
                "risk": risk.score,
                "disagreement": risk.disagreement,
                "reasons": risk.reasons,
            }
            self.stdout.write(orjson.dumps(line).decode())
