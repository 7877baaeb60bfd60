"""Validates a file's rows before an import: which clip each is about, and which rows cannot go in."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from pipeline.readers.captions import CaptionRow
from pipeline.readers.clip_resolution import resolve_references
from pipeline.readers.excel_damage import ERROR_VALUE, describe_excel_damage
from pipeline.splits import SPLITS
from pipeline.spool import Spool
from pipeline.text.normalise import normalise
from pipeline.text.template import SLOTS, Phrases

MAX_PHRASE = 1000  # characters, where a long phrase has fifty
MAX_NAME = 500

# Label Studio's CSV export writes several answers to one question as JSON.
_SEVERAL_ANSWERS = re.compile(r'(?:\{\s*"text"\s*:\s*)?\[\s*".*"\s*\]\s*\}?', re.DOTALL)


class ClipAttributes(NamedTuple):
    label: str = ""
    source: str = ""
    split: str = ""
    licence: str = ""

    def merge(self, other: Self) -> Self:
        """Fill empty fields from `other`. Raise ValueError, with a user's message, where the two disagree."""
        for field, first, second in zip(self._fields, self, other, strict=True):
            if first and second and first != second:
                raise ValueError(
                    f"its clip is given two values of {field}, {first} and {second}. "
                    f"Keep one, or ignore the column with --column {field}=-"
                )
        return type(self)(*(first or second for first, second in zip(self, other, strict=True)))


class CaptionPlan:
    """Consumes `rows` into a temporary file in `spool_directory`, so memory grows only with the clips."""

    def __init__(
        self,
        rows: Iterable[CaptionRow],
        known_clips: Collection[str],
        create_clips: bool,
        practice_clips: Collection[str] = (),
        spool_directory: Path | None = None,
    ) -> None:
        self._spool = Spool(spool_directory)
        self._row_counts: dict[str, int] = {}  # by reference, of the rows that have no fault of their own
        self._release_ids: set[str] = set()
        self._attributes: dict[str, ClipAttributes] = {}
        self._conflicts: dict[str, str] = {}
        for row in rows:
            self._add_row(row)
        self.is_release = bool(self._release_ids)
        self.resolution = resolve_references(self._row_counts, self._release_ids, known_clips, create_clips)
        self.clips = self._collect_clips(practice_clips)  # those with a good row
        self.good_count = sum(map(self._row_counts.__getitem__, self.resolution.clips))
        self.bad_count = len(self._spool) - self.good_count
        del self._row_counts, self._release_ids, self._attributes

    def iter_good_rows(self) -> Iterator[tuple[str, CaptionRow]]:
        """Yield each row that can be imported, after its clip's id. Clip attributes are in `clips`."""
        clips = self.resolution.clips
        for where, reference, phrases, worker, problem, faults, *_ in self._spool:
            if not (problem or faults) and (clip := clips.get(reference)):
                yield clip, CaptionRow(where, reference, Phrases(*phrases), worker)

    def iter_bad_rows(self) -> Iterator[tuple[CaptionRow, str]]:
        """Yield each row that cannot be imported, and the cause."""
        if not self.bad_count:
            return
        for where, reference, phrases, worker, problem, faults, *attributes in self._spool:
            if cause := problem or "; ".join(filter(None, [self.resolution.causes.get(reference), faults])):
                row = CaptionRow(where, reference, Phrases(*phrases), worker, *attributes)
                yield row._replace(problem=problem), cause

    def _add_row(self, row: CaptionRow) -> None:
        faults = "" if row.problem else "; ".join(_iter_faults(row))
        attributes = row.label, row.source, row.split, row.licence
        self._spool.append(
            (row.where, row.clip, tuple(row.phrases), row.worker, row.problem, faults, *attributes)
        )
        if row.problem or len(row.clip) > MAX_NAME:
            return
        self._row_counts[row.clip] = self._row_counts.get(row.clip, 0) + (not faults)
        if row.is_release:
            self._release_ids.add(row.clip)
        if any(attributes) and not faults and self._attributes.get(row.clip) != attributes:
            _merge_into(self._attributes, self._conflicts, row.clip, ClipAttributes(*attributes))

    def _collect_clips(self, practice_clips: Collection[str]) -> dict[str, ClipAttributes]:
        """Merge the attributes of each clip's references, and reject the references of an unusable clip."""
        clips: dict[str, ClipAttributes] = {}
        causes = {
            clip: f"{clip} is a practice clip, and captions of practice clips are never released"
            for clip in practice_clips
        }
        empty = ClipAttributes()
        for reference, clip in self.resolution.clips.items():
            if reference in self._conflicts:
                causes.setdefault(clip, self._conflicts[reference])
            if self._row_counts[reference]:
                _merge_into(clips, causes, clip, self._attributes.get(reference, empty))
        resolved = self.resolution.clips.items()
        self.resolution.reject({reference: causes[clip] for reference, clip in resolved if clip in causes})
        for clip in causes:
            clips.pop(clip, None)
        return clips


def _merge_into(
    merged: dict[str, ClipAttributes], conflicts: dict[str, str], key: str, attributes: ClipAttributes
) -> None:
    try:
        merged[key] = merged[key].merge(attributes) if key in merged else attributes
    except ValueError as error:
        conflicts.setdefault(key, str(error))


def _iter_faults(row: CaptionRow) -> Iterator[str]:
    place, person, action = row.phrases
    # Normalising leaves nothing of "。", and always something of a phrase that starts with a letter.
    if not (place[:1].isalpha() and person[:1].isalpha() and action[:1].isalpha()):
        phrases = dict(zip(SLOTS, row.phrases, strict=True))
        if empty := [slot for slot, text in phrases.items() if not normalise(text[: MAX_PHRASE + 1])]:
            yield f"it has no {' or '.join(empty)}"
        for slot, text in phrases.items():
            if ERROR_VALUE.fullmatch(text):
                yield f"its {slot} is the Excel error {text}"
            elif _SEVERAL_ANSWERS.fullmatch(text):
                yield f"its {slot} should be one text, and is {text[:80]}"
    if max(len(place), len(person), len(action)) > MAX_PHRASE:
        yield f"a phrase is over the limit of {MAX_PHRASE:,} characters"
    if max(len(row.clip), len(row.worker), len(row.label), len(row.source)) > MAX_NAME:
        yield f"its clip, worker, label or source is over the limit of {MAX_NAME} characters"
    for field, value in ("worker", row.worker), ("label", row.label), ("source", row.source):
        if value and (damage := describe_excel_damage(value)):
            yield f"its {field} {damage}"
    if row.split and row.split not in SPLITS:
        yield f"its split is {row.split[:40]}, and not one of {', '.join(SPLITS)}"
