"""One CSV file for Excel, with a row for each caption."""

import csv
import re
from pathlib import Path

from exporters.release import Release
from exporters.videos import Videos

PATH = "captions.csv"
COLUMNS = ("clip", "label", "source", "split", "place", "person", "action", "sentence", "worker")

# Text that already starts with '= gains an apostrophe too, so that an import can take exactly one off.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def defuse(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def write(release: Release, videos: Videos, folder: Path) -> None:
    # Without the byte order mark, Japanese Excel reads the file as CP932.
    with (folder / PATH).open("w", encoding="utf-8-sig", newline="", buffering=2**20) as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for split, clips in release.splits.items():
            for clip in clips:
                about = [*map(defuse, (clip.name, clip.label, clip.source)), split]
                for phrases, worker in zip(clip.captions, clip.workers, strict=True):
                    writer.writerow([*about, *map(defuse, (*phrases, phrases.sentence, worker))])
