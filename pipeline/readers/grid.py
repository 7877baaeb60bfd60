"""Rows of cells under a header, whether they came from text or from a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from pipeline.readers.columns import Columns, Record, note_ignored_columns
from pipeline.readers.notes import format_ranges
from pipeline.refusal import Refusal

HEADER_WITHIN_ROWS = 50

# The apostrophe that our exports, and many others, put before what a spreadsheet would run as a formula.
_DEFUSED = re.compile(r"^'(?='*[=+\-@\t\r])")


def find_header(rows: Sequence[Sequence[str]], columns: Columns) -> int:
    """The index of the first row that is most like a header. Titles may stand above it."""
    filled = [index for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]) if "".join(row).strip()]
    if not filled:
        raise Refusal("it is empty, or has no header near its top.")
    return min(filled, key=lambda index: len(columns.missing_from(rows[index])))


def iter_records(
    head: Sequence[list[str]], body: Iterable[tuple[list[str], str]], columns: Columns, notes: list[str]
) -> Iterator[Record]:
    """Yield a record for each non-empty row of `body`, numbered as a spreadsheet shows it.

    `head` is the rows up to and including the header. `body` pairs each later row with its problem, or "".
    Whatever is not read is named in `notes`.
    """
    *titles, header = head
    positions = columns.locate(header)
    if title_numbers := [number for number, row in enumerate(titles, 1) if "".join(row).strip()]:
        notes.append(f"Rows above the header, not read: {format_ranges(title_numbers)}.")
    ignored, unnamed = columns.list_ignored(header), _list_unnamed_positions(header)
    known_headings = {*header, *chain(*columns.headings.values())} - {""}
    for number, (row, problem) in enumerate(body, len(head) + 1):
        joined = "".join(row)
        if not joined.strip():
            continue
        # Files that were joined end to end keep their headers, whose columns may differ.
        if not known_headings.isdisjoint(row) and not columns.missing_from(row):
            positions, unnamed = columns.locate(row), _list_unnamed_positions(row)
            ignored += [name for name in columns.list_ignored(row) if name not in ignored]
            continue
        width = len(row)
        if unnamed and (filled := [index for index in unnamed if index < width and row[index].strip()]):
            ignored += [f"column {position + 1} (no heading)" for position in filled]
            unnamed = [position for position in unnamed if position not in filled]
        cells = ["" if position is None or position >= width else row[position] for position in positions]
        if "'" in joined:
            cells = [_DEFUSED.sub("", cell) for cell in cells]
        yield Record(f"row {number}", cells, problem)
    note_ignored_columns(ignored, notes)


def _list_unnamed_positions(header: list[str]) -> list[int]:
    return [position for position, name in enumerate(header) if not name.strip()]
