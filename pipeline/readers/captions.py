"""Captions from a table, a release of ours, or Label Studio's export."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pipeline.readers import label_studio
from pipeline.readers.columns import CAPTION_HEADINGS, NO_COLUMN, Columns, folded, tidy
from pipeline.readers.files import reading
from pipeline.readers.json_rows import JsonRow
from pipeline.readers.tables import TableReader
from pipeline.refusal import Refusal
from pipeline.splits import SPLITS
from pipeline.text.template import SLOTS, Phrases

# Only a file with all of these is taken for a release, whose ids are exact and whose licence is the video's.
_MARKS_OF_A_RELEASE = ("label", "source", "split", "sentence")
_RELEASE_FIELDS = ("licence", "sentence")
_SPLIT_ALIASES = {
    **dict.fromkeys(("train", "training", "訓練", "学習"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation", "開発", "検証"), "dev"),
    **dict.fromkeys(("test", "testing", "テスト"), "test"),
}


class CaptionRow(NamedTuple):
    where: str
    clip: str
    phrases: Phrases
    worker: str = ""
    label: str = ""
    source: str = ""
    split: str = ""
    licence: str = ""
    is_release: bool = False
    problem: str = ""  # why the row could not be read


class CaptionReader:
    """Streams every row of `path`, complete or not. `columns` maps our fields to the file's own names.

    After iteration, `notes` names the parts of the file that were hidden or not read.
    """

    def __init__(self, path: Path, columns: Mapping[str, str] = {}, clip_required: bool = True) -> None:
        self.notes: list[str] = []
        self._path, self._clip_key = Path(path), columns.get("clip")
        self._columns = _build_columns(columns, clip_required)
        self._table: TableReader | None = None

    def estimate_row_count(self, rows_read: int) -> int:
        """Extrapolate the total from `rows_read`, or return 0 if the format does not allow it."""
        fraction = self._table.fraction_read if self._table and not self._path.is_dir() else 0
        return round(rows_read / fraction) if fraction else 0

    def __iter__(self) -> Iterator[CaptionRow]:
        if not self._path.is_dir():
            return self._iter_file(self._path, "")
        files = [self._path / f"{split}.jsonl" for split in SPLITS]
        if absent := [file.name for file in files if not file.exists()]:
            raise Refusal(f"{self._path} is a folder, but not a release: it has no {' or '.join(absent)}.")
        return chain.from_iterable(self._iter_file(file, f"{file.name}, ") for file in files)

    def read_all(self) -> list[CaptionRow]:
        """Return every row, or refuse the file if any row cannot be read."""
        rows = list(self)
        if problems := [f"{row.where}: {row.problem}." for row in rows if row.problem]:
            raise Refusal("\n".join([f"Cannot read {self._path}:", *problems]))
        return rows

    def _iter_file(self, path: Path, where_prefix: str) -> Iterator[CaptionRow]:
        split_of_file = path.stem if path.stem in SPLITS else ""

        def flatten(rows: Iterable[JsonRow]) -> Iterator[JsonRow]:
            remaining = iter(rows)
            for row in remaining:
                if label_studio.is_task(row):
                    tasks = chain([row], remaining)
                    yield from label_studio.iter_annotations(tasks, self._columns, self._clip_key, self.notes)
                else:
                    yield from _captions_of(row, split_of_file)

        table = self._table = TableReader(path, self._columns, flatten)
        tidy_name = lru_cache(maxsize=4096)(tidy)
        with reading(path):
            for where, cells, problem in table:
                clip, place, person, action, worker, label, source, split, licence, sentence = cells
                yield CaptionRow(
                    where_prefix + where,
                    tidy_name(clip),
                    Phrases(place, person, action),
                    _tidy_worker(worker),
                    label and tidy_name(label),
                    source and tidy_name(source),
                    split and _normalise_split(split),
                    licence and tidy_name(licence),
                    bool(sentence),
                    problem,
                )
        self.notes += [note for note in table.notes if note not in self.notes]


def read_captions(
    path: Path, columns: Mapping[str, str] = {}, clip_required: bool = True
) -> list[CaptionRow]:
    return CaptionReader(path, columns, clip_required).read_all()


@lru_cache(maxsize=4096)
def _tidy_worker(worker: str) -> str:
    """pandas writes the id 7 as 7.0 in a column that has blanks."""
    return re.sub(r"^(\d+)\.0$", r"\1", tidy(worker))


@lru_cache(maxsize=64)
def _normalise_split(split: str) -> str:
    return _SPLIT_ALIASES.get(folded(split), tidy(split))


def _build_columns(renamed: Mapping[str, str], clip_required: bool) -> Columns:
    taken = set(map(folded, renamed.values()))
    headings = {
        field: (renamed[field],) if field in renamed else tuple(n for n in names if folded(n) not in taken)
        for field, names in CAPTION_HEADINGS.items()
    }
    required = [*["clip"] * clip_required, *SLOTS]
    for field, name in renamed.items():
        if name.strip() == NO_COLUMN and field not in required:
            headings[field] = ()
        else:
            required.append(field)
    return Columns(
        headings | {field: (field,) for field in _RELEASE_FIELDS},
        required=tuple(dict.fromkeys(required)),
        advice="Name the right one with --column, as in --column place=NAME.",
        ours=_RELEASE_FIELDS,
        marks=_MARKS_OF_A_RELEASE,
        derived=("video", "sha256"),
    )


def _captions_of(row: JsonRow, split: str) -> Iterator[JsonRow]:
    """A release's line holds all the captions of one clip, and its file's name is their split."""
    if not isinstance(row.fields.get("captions"), list):
        yield row
        return
    clip = {"split": split, **row.fields}
    for number, caption in enumerate(clip.pop("captions"), 1):
        where = f"{row.where}, caption {number}"
        if isinstance(caption, dict):
            yield JsonRow(where, clip | caption)
        else:
            yield JsonRow(where, clip, "it is not an object with a place, a person and an action")
