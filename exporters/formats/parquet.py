"""Parquet, with the rows and columns of the JSON Lines files."""

from itertools import batched
from pathlib import Path

from exporters.formats.jsonl import CAPTION_FIELDS, CLIP_FIELDS, line_of
from exporters.release import Release
from exporters.videos import Videos

MEDIA_TYPE = "application/x-parquet"
FOLDER = "parquet"
CLIPS_PER_ROW_GROUP = 2_000


def path_of(split: str) -> str:
    return f"{FOLDER}/{split}.parquet"


def write(release: Release, videos: Videos, folder: Path) -> None:
    import pyarrow as pa  # slow to load, and most commands do without it
    import pyarrow.parquet as pq

    caption = pa.struct([(name, pa.string()) for name in CAPTION_FIELDS])
    schema = pa.schema([*((name, pa.string()) for name in CLIP_FIELDS), ("captions", pa.list_(caption))])
    (folder / FOLDER).mkdir()
    for split, clips in release.splits.items():
        with (folder / path_of(split)).open("wb") as file, pq.ParquetWriter(file, schema) as writer:
            for group in batched(clips, CLIPS_PER_ROW_GROUP):
                rows = [line_of(clip, videos) for clip in group]
                writer.write_table(pa.Table.from_pylist(rows, schema))
