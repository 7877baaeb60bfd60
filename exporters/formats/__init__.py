"""One module for each format. Each has `write(release, videos, folder)`."""

from collections.abc import Callable, Collection
from pathlib import Path

from exporters.formats import coco, jsonl, parquet, spreadsheet
from exporters.release import Release
from exporters.videos import Videos

FORMATS: dict[str, Callable[[Release, Videos, Path], None]] = {
    "jsonl": jsonl.write,
    "coco": coco.write,
    "csv": spreadsheet.write,
    "parquet": parquet.write,
}


def with_jsonl(chosen: Collection[str]) -> tuple[str, ...]:
    """The formats of a release, in their usual order. Every release has JSON Lines."""
    return tuple(name for name in FORMATS if name == "jsonl" or name in chosen)
