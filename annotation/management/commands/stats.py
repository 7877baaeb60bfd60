import json
from argparse import ArgumentParser
from typing import Any

from annotation.management import base
from annotation.services.campaigns import find_campaign
from annotation.services.records import campaign_statistics
from pipeline.progress import terminal_progress
from pipeline.statistics import TABLE_HEADING, Statistics, table_notes, table_rows
from pipeline.text.tokenise import DEFAULT_TOKENIZER, TOKENIZERS


def add_tokenizer_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tokenizer",
        default=DEFAULT_TOKENIZER,
        choices=TOKENIZERS,
        help="what counts as a word of the vocabulary (default: %(default)s)",
    )


class Command(base.Command):
    help = "Print the statistics of the approved captions: the paper's Table 1 and the fallback rates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_campaign_argument(parser)
        parser.add_argument("--json", action="store_true", help="print what a release's stats.json holds")
        add_tokenizer_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = find_campaign(options["campaign"])
        with terminal_progress() as progress:
            statistics = campaign_statistics(campaign, options["tokenizer"], progress)
        if options["json"]:
            self.stdout.write(json.dumps(statistics))
        elif statistics["captions"]:
            self._print(statistics)
        else:
            self.stdout.write(f"Campaign {campaign.slug} has no approved captions yet.")

    def _print(self, statistics: Statistics) -> None:
        self.stdout.write(
            f"Approved captions: {statistics['captions']:,}\nClips: {statistics['clips']:,}\n\n"
        )
        for name, *cells in (TABLE_HEADING, *table_rows(statistics)):
            padded = (
                cell.rjust(max(len(title), 7)) for cell, title in zip(cells, TABLE_HEADING[1:], strict=True)
            )
            self.stdout.write(f"{name:8}  {'  '.join(padded)}")
        self.stdout.write("\n" + "\n".join(table_notes(statistics)))
