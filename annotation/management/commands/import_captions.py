from argparse import ArgumentParser
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any

from annotation.management import base
from annotation.services.caption_files import CaptionFile, ImportOptions, open_caption_file
from pipeline.progress import terminal_progress
from pipeline.readers.columns import add_column_option
from pipeline.readers.sources import add_sources_option
from pipeline.refusal import Refusal


class Command(base.Command):
    help = "Add captions from a table, a release or Label Studio's export: all of them, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        base.add_campaign_argument(parser)
        parser.add_argument(
            "--approved",
            action="store_true",
            help="the captions need no review, including those imported before",
        )
        parser.add_argument(
            "--update", action="store_true", help="store a named worker's changed answer as a correction"
        )
        parser.add_argument("--create-clips", action="store_true", help="add unknown clips, without video")
        add_sources_option(parser)
        add_column_option(parser)
        parser.add_argument("--dry-run", action="store_true", help="report, and write nothing")
        parser.add_argument(
            "--skip-invalid",
            action="store_true",
            help="import the good rows, and write the bad ones to a file",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        import_options = ImportOptions(**{each.name: options[each.name] for each in fields(ImportOptions)})
        with (
            terminal_progress() as progress,
            open_caption_file(options["campaign"], options["file"], import_options, progress) as file,
        ):
            lines = file.validate()
            lines += _describe_dry_run(file) if options["dry_run"] else _import_file(file)
        for line in file.iter_bad_row_lines():
            self.stderr.write(line)
        self.stdout.write("\n".join(lines))


def _describe_dry_run(file: CaptionFile) -> list[str]:
    plan, comparison = file.plan, file.comparison
    return [
        f"Dry run: nothing was written. Good rows: {plan.good_count:,}, for {len(plan.clips):,} clips. "
        f"Clips to create: {file.new_clip_count:,}. Rows to skip: {plan.bad_count:,}. "
        f"Already there: {comparison.known_count:,}. Captions to correct: {comparison.changed_count:,}. "
        f"Pending captions to approve: {comparison.approvable_count:,}."
    ]


def _import_file(file: CaptionFile) -> list[str]:
    lines = []
    if file.plan.bad_count:
        lines.append(f"Rows skipped: {file.plan.bad_count:,}, written to {_save_bad_rows(file)}.")
    report = file.import_rows(None)
    summary = (
        f"Captions added to {file.slug}: {report.added:,}, of which {report.surplus:,} surplus and "
        f"{report.with_findings:,} with findings. Already there: {report.known:,}. "
        f"Clips created: {file.new_clip_count:,}."
    )
    if report.updated:
        summary += f" Captions corrected: {report.updated:,}."
    if report.approved:
        summary += f" Pending captions approved: {report.approved:,}."
    return [*lines, *report.list_notes(), summary]


def _save_bad_rows(file: CaptionFile) -> Path:
    """Beside the imported file. An earlier table may hold corrections, so it is never replaced."""
    imported = file.path.resolve()
    names = (f"{imported.stem}.skipped{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    path = next(path for path in map(imported.with_name, names) if not path.exists())
    try:
        file.write_bad_rows(path)
    except OSError as error:
        raise Refusal(
            f"Cannot write the bad rows to {path}: {error.strerror}. Nothing was imported."
        ) from error
    return path
