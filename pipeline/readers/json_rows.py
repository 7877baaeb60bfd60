"""JSON Lines, and JSON arrays of objects, read one object at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import TextIOWrapper
from itertools import count
from typing import Any, NamedTuple

from pipeline.readers.columns import Columns, Record, cell_text, folded, note_ignored_columns
from pipeline.readers.files import MAX_LINE_LENGTH
from pipeline.refusal import Refusal

_LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_ONE_DOCUMENT = re.compile(r"\s*(\[|\{[ \t]*[\r\n])")
_WHITESPACE = re.compile(r"\s*")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # an emoji that was cut in two
_MAX_KEYS_REPORTED = 1000

_decoder = json.JSONDecoder(
    parse_constant=lambda name: None,  # pandas leaves NaN for a blank
    # Scientific notation stays text, so that an id that Excel has rounded is recognised.
    parse_float=lambda literal: literal if "e" in literal.lower() else float(literal),
)


class JsonRow(NamedTuple):
    where: str
    fields: dict[str, Any]
    problem: str = ""


def is_json(head: str) -> bool:
    return _LOOKS_LIKE_JSON.match(head) is not None


def is_json_document(head: str) -> bool:
    """Whether a file that starts with `head` is one array or object, and not JSON Lines."""
    return _ONE_DOCUMENT.match(head) is not None


def iter_json_lines(lines: Iterable[str]) -> Iterator[JsonRow]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _make_row(f"line {number}", _decoder.decode(line.lstrip("\ufeff")))
            except (ValueError, RecursionError) as error:
                yield JsonRow(f"line {number}", {}, f"it is not valid JSON ({getattr(error, 'msg', error)})")


def iter_json_document(file: TextIOWrapper) -> Iterator[JsonRow]:
    """Yield the items of a top-level array, or a single top-level object."""
    scanner = _Scanner(file)
    if not scanner.accept("["):
        yield scanner.read_row("item 1")
    elif not scanner.accept("]"):
        for number in count(1):
            yield scanner.read_row(f"item {number}")
            if scanner.accept("]"):
                break
            if not scanner.accept(","):
                raise Refusal(f'it is not valid JSON: "," or "]" is missing after item {number}.')
    scanner.accept("```")
    if scanner.peek():
        raise Refusal("it is not valid JSON: more text follows the end of the document.")


class _Scanner:
    """A sliding window over `file` that always extends `MAX_LINE_LENGTH` characters past the position."""

    def __init__(self, file: TextIOWrapper) -> None:
        self._file, self._window, self._position, self._at_end = file, "", 0, False

    def peek(self) -> str:
        """Skip whitespace, and return the next character, or "" at the end of the file."""
        while True:
            if whitespace := _WHITESPACE.match(self._window, self._position):
                self._position = whitespace.end()
            if self._at_end or len(self._window) - self._position > MAX_LINE_LENGTH:
                return self._window[self._position : self._position + 1]
            chunk = self._file.read(MAX_LINE_LENGTH)
            self._window, self._position, self._at_end = self._window[self._position :] + chunk, 0, not chunk

    def accept(self, token: str) -> bool:
        is_next = bool(self.peek()) and self._window.startswith(token, self._position)
        self._position += len(token) * is_next
        return is_next

    def read_row(self, where: str) -> JsonRow:
        self.peek()
        try:
            item, self._position = _decoder.raw_decode(self._window, self._position)
        except (ValueError, RecursionError) as error:
            limit = "" if self._at_end else f", or is over the limit of {MAX_LINE_LENGTH:,} characters"
            raise Refusal(f"{where} is not valid JSON ({getattr(error, 'msg', error)}){limit}.") from error
        return _make_row(where, item)


def _make_row(where: str, item: object) -> JsonRow:
    return JsonRow(where, item) if isinstance(item, dict) else JsonRow(where, {}, "it is not a JSON object")


def iter_json_records(rows: Iterable[JsonRow], columns: Columns, notes: list[str]) -> Iterator[Record]:
    """An object's keys are its own header. A required column is missing only if no object has it."""
    seen_keys: dict[str, None] = {}
    ignored_keys: dict[str, None] = {}

    @lru_cache(maxsize=1000)
    def select_keys(header: tuple[str, ...]) -> list[str]:
        names = list({folded(name): name for name in header}.values())
        keys = ["" if position is None else names[position] for position in columns.locate_present(names)]
        seen_keys.update(dict.fromkeys(filter(None, keys)))
        if len(ignored_keys) < _MAX_KEYS_REPORTED:
            ignored_keys.update(dict.fromkeys(columns.list_ignored(names)))
        return keys

    for row in rows:
        yield _make_record(row, select_keys(tuple(row.fields)))
    if (all_keys := [*seen_keys, *ignored_keys]) and columns.missing_from(all_keys):
        columns.locate(all_keys)  # raises the refusal that names the missing columns
    note_ignored_columns(ignored_keys, notes)


def _make_record(row: JsonRow, keys: list[str]) -> Record:
    cells, problem = [], row.problem
    for key in keys:
        value = row.fields.get(key) if key else None
        if isinstance(value, list) and len(value) < 2:  # Label Studio keeps each answer in a list
            value = value[0] if value else None
        if isinstance(value, list | dict | bool):
            problem = f'"{key}" should be one text, and is {str(value)[:80]}'
        cells.append(cell_text(value))
    if _HALF_A_CHARACTER.search("".join(cells)):
        cells, problem = [_HALF_A_CHARACTER.sub("?", cell) for cell in cells], "it holds half of a character"
    return Record(row.where, cells, problem)
