"""Excel workbooks."""

import datetime
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pipeline.readers.columns import Columns, Record, cell_text
from pipeline.readers.grid import HEADER_WITHIN_ROWS, find_header, iter_records
from pipeline.readers.notes import format_ranges
from pipeline.readers.xlsx_layout import SheetLayout, format_number, scan_sheet
from pipeline.refusal import Refusal

EXTENSIONS = {".xlsx", ".xlsm", ".xlsb", ".xls"}
# calamine holds a sheet's whole bounding rectangle in memory, at 32 bytes for each cell, even an empty one.
MAX_UNPACKED_BYTES = 400 * 10**6
MAX_EMPTY_CELLS = 8_000_000

_NOT_TEXT = (datetime.date, datetime.time, datetime.timedelta, CellError)


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: CalamineSheet
    layout: SheetLayout

    @property
    def rows(self) -> Iterator[list[str]]:
        """Every row from row 1 and column A, as the sheet displays it."""
        return (texts for texts, _ in self.iter_rows())

    def iter_rows(self) -> Iterator[tuple[list[str], list[Any]]]:
        """Yield each row's displayed texts and raw values. A merged cell is in each of its rows."""
        padding = [""] * (self.cells.start or (0, 0))[1]
        merge_ends: dict[int, dict[int, int]] = {}
        for (first_row, column), (last_row, _) in self.cells.merged_cell_ranges:
            if last_row > first_row and column < len(padding) + self.cells.width:
                merge_ends.setdefault(first_row + 1, {})[column] = last_row + 1
        merged: list[tuple[int, int, str, Any]] = []
        rows: Iterator[list[Any]] = self.cells.iter_rows(preserve_errors=True)
        for number, cells in enumerate(rows, 1):
            values = [*padding, *cells]
            texts = [value if type(value) is str else _format_value(value) for value in values]
            for column, formats in self.layout.number_formats.items():
                if number in formats and column < len(values) and type(values[column]) in (int, float):
                    texts[column] = format_number(float(values[column]), formats[number]) or texts[column]
            if merged or number in merge_ends:
                for column, _, text, value in merged:
                    texts[column], values[column] = text, value
                merged = [entry for entry in merged if entry[1] > number] + [
                    (column, last_row, texts[column], values[column])
                    for column, last_row in merge_ends.get(number, {}).items()
                ]
            yield texts, values


def _format_value(value: object) -> str:
    return value.value if isinstance(value, CellError) else cell_text(value)


def iter_workbook(path: Path, columns: Columns, notes: list[str]) -> Iterator[Record]:
    """Yield the records of the one visible sheet that holds the table, and name the others in `notes`."""
    sheet = _select_sheet(path, columns, notes)
    first_rows = list(islice(sheet.rows, HEADER_WITHIN_ROWS))
    head = first_rows[: find_header(first_rows, columns) + 1]
    positions = [position for position in columns.locate(head[-1]) if position is not None]

    def describe_problem(texts: list[str], values: list[Any]) -> str:
        for position in positions:
            if isinstance(values[position], _NOT_TEXT):
                return f"Excel holds {texts[position]} as a date or an error. Type it again, as text"
        return ""

    rows = islice(sheet.iter_rows(), len(head), None)
    yield from iter_records(head, ((row[0], describe_problem(*row)) for row in rows), columns, notes)
    if hidden := [
        number for number in sheet.layout.hidden_rows if len(head) < number <= sheet.layout.row_count
    ]:
        notes.append(f"Hidden or filtered rows, read like the others: {format_ranges(hidden)}.")


def _select_sheet(path: Path, columns: Columns, notes: list[str]) -> Sheet:
    """Return the sheet whose header lacks the fewest columns, preferring one with rows below the header."""
    selected, best_rank, skip_reasons = None, (0, False), {}
    for sheet in iter_sheets(path, notes):
        first_rows = list(islice(sheet.rows, HEADER_WITHIN_ROWS))
        missing = min(map(columns.missing_from, first_rows), key=len)
        is_empty = not missing and not any(
            "".join(row).strip() for row in islice(sheet.rows, find_header(first_rows, columns) + 1, None)
        )
        rank = len(missing), is_empty
        if selected and rank == best_rank == (0, False):  # parts of one table, or a copy: ambiguous
            raise Refusal(
                f"the sheets {selected.name} and {sheet.name} each hold such a table. Hide all but one."
            )
        if selected is None or rank < best_rank:
            selected, best_rank = sheet, rank
        if missing:
            names = " or ".join(f'"{columns.headings[field][0]}"' for field in missing)
            skip_reasons[sheet.name] = f"it has no column {names}. Rows in it: {sheet.cells.height:,}"
    if selected is None:
        raise Refusal(" ".join(["it is empty.", *notes]))
    notes += [f'The sheet "{name}" was not read: {reason}.' for name, reason in skip_reasons.items()]
    return selected


def iter_sheets(path: Path, notes: list[str]) -> Iterator[Sheet]:
    """Yield the visible, non-empty worksheets of `path`, and name the hidden ones in `notes`."""
    with _translate_errors():
        if is_zipfile(path):
            with ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES // 10**6
                    raise Refusal(f'unpacked, it is over the limit of {limit} MB. Save it as "CSV UTF-8".')
        elif path.stat().st_size > MAX_UNPACKED_BYTES:
            raise Refusal(f"it is over the limit of {MAX_UNPACKED_BYTES // 10**6} MB for a workbook.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for metadata in book.sheets_metadata:
            if metadata.visible != SheetVisibleEnum.Visible:
                notes.append(f'The sheet "{metadata.name}" was not read: it is hidden.')
            elif metadata.typ == SheetTypeEnum.WorkSheet:
                layout = _read_layout(path, metadata.name)
                cells = book.get_sheet_by_name(metadata.name, load_merged_cells=True)
                if cells.height:
                    yield Sheet(metadata.name, cells, layout)


def _read_layout(path: Path, sheet_name: str) -> SheetLayout:
    """Return the layout of an xlsx sheet, or an empty one for the binary formats."""
    if not is_zipfile(path):
        return SheetLayout()
    with ZipFile(path) as archive:
        layout = scan_sheet(archive, sheet_name) if "xl/workbook.xml" in archive.namelist() else SheetLayout()
    if layout.row_count * layout.column_count - layout.filled_cell_count > MAX_EMPTY_CELLS:
        raise Refusal(
            f'the sheet "{sheet_name}" reaches {layout.last_column_name}{layout.row_count}, over the '
            f"limit of {MAX_EMPTY_CELLS:,} empty cells. Delete the stray cells in row {layout.row_count} or "
            f'column {layout.last_column_name}, or save it as "CSV UTF-8".'
        )
    return layout


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except (CalamineError, BadZipFile, zlib.error, EOFError, ParseError, KeyError) as error:
        raise Refusal(f"it is damaged, has a password, or is not a workbook ({error}).") from error
