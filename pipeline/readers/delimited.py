"""CSV, TSV and Excel's "Unicode text"."""

import csv
from collections.abc import Iterator
from itertools import chain, count, islice

from pipeline.readers.columns import Columns, Record
from pipeline.readers.grid import HEADER_WITHIN_ROWS, find_header, iter_records
from pipeline.refusal import Refusal

SEPARATORS = ",\t;"
_LOOKAHEAD_ROWS = 1000
_QUOTING = 'To keep a " in a cell, put the whole cell in quotes and double the ones inside.'


def iter_delimited(lines: Iterator[str], columns: Columns, notes: list[str]) -> Iterator[Record]:
    first_lines = list(islice(lines, HEADER_WITHIN_ROWS))
    separator = min(SEPARATORS, key=lambda separator: _count_missing(separator, first_lines, columns))
    rows = _parse_rows(chain(first_lines, lines), separator)
    first_rows = list(islice(rows, _LOOKAHEAD_ROWS))
    first_cells = [cells for cells, _ in first_rows]
    body_start = find_header(first_cells, columns) + 1
    header = first_cells[body_start - 1]
    named_width = max((position + 1 for position, name in enumerate(header) if name.strip()), default=0)
    # A row may stop before columns that are not read, or that none of the first rows reaches.
    read_width = max((position + 1 for position in columns.locate(header) if position is not None), default=0)
    min_width = min(read_width, max(map(len, first_cells[body_start:]), default=0))

    def check_width(row: list[str]) -> str:
        if len(row) < min_width or (len(row) > len(header) and "".join(row[named_width:]).strip()):
            return (
                f"the header has {len(header)} cells and this row {len(row)}, so they may be in the wrong "
                f"columns. Write every cell, with quotes round any that holds {separator!r}: "
                f"{separator.join(row)[:200]!r}"
            )
        return ""

    body = ((row, problem or check_width(row)) for row, problem in chain(first_rows[body_start:], rows))
    return iter_records(first_cells[:body_start], body, columns, notes)


def _count_missing(separator: str, lines: list[str], columns: Columns) -> int:
    """Count the required columns that the best header lacks when `lines` are split at `separator`."""
    headers = ([name.strip(' "\r\n') for name in line[:200_000].split(separator)] for line in lines)
    return min((len(columns.missing_from(header)) for header in headers), default=0)


def _parse_rows(lines: Iterator[str], separator: str) -> Iterator[tuple[list[str], str]]:
    """Yield each row with its quoting or length problem, or ""."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for index in count():
        start, problem = reader.line_num, ""
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > start + 1:
                raise _runaway_quote(index) from error
            too_long = f"a cell is over the limit of {csv.field_size_limit():,} characters"
            problem = too_long if "limit" in str(error) else f"it has a stray quote. {_QUOTING[:-1]}"
            row = ["?"]
        if reader.line_num > start + 1 and any(_holds_a_row(cell, separator, len(row)) for cell in row):
            raise _runaway_quote(index)
        yield row, problem


def _holds_a_row(cell: str, separator: str, width: int) -> bool:
    """Two stray quotes in one column are valid CSV, but swallow the rows between them."""
    return ("\n" in cell or "\r" in cell) and cell.count(separator) >= max(width - 1, 1)


def _runaway_quote(index: int) -> Refusal:
    return Refusal(f"row {index + 1} opens a quote that runs on into the rows below it. {_QUOTING}")
