"""What calamine does not report about an xlsx sheet: its extent, hidden rows and number formats.

The sheet's XML is scanned in chunks, without being parsed, before calamine allocates its dense grid.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

_CHUNK_BYTES = 2**20
_FILLED_CELL = re.compile(rb'\sr="([A-Z]{1,3})(\d+)"[^<>/]*>(?!</)')
_HIDDEN = re.compile(rb'\shidden="(?:1|true)"')
_ROW_NUMBER = re.compile(rb'<(?:\w+:)?row\s[^<>]*?\br="(\d+)"')

_BUILT_IN_FORMATS = {"2": "0.00", "11": "0.00E+00", "48": "##0.0E+0"}
_FORMAT_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')
_FIXED_POINT = re.compile(r"(0+)\.(0+)")


@dataclass
class SheetLayout:
    """Row numbers start at 1, and column indexes at 0."""

    row_count: int = 0
    column_count: int = 0
    filled_cell_count: int = 0
    last_column_name: str = ""
    hidden_rows: list[int] = field(default_factory=list)
    # By column index and row number, for the formats that `format_number` applies.
    number_formats: dict[int, dict[int, str]] = field(default_factory=dict)


def scan_sheet(archive: ZipFile, sheet_name: str) -> SheetLayout:
    layout, formats = SheetLayout(), _read_number_formats(archive)
    styled_cell = re.compile(rb'\sr="([A-Z]{1,3})(\d+)"[^<>]*?\ss="(%s)"[^<>/]*>' % b"|".join(formats))
    for chunk in _iter_chunks(archive, _find_sheet_part(archive, sheet_name)):
        if cells := _FILLED_CELL.findall(chunk):
            layout.filled_cell_count += len(cells)
            layout.row_count = max(layout.row_count, *map(int, {row for _, row in cells}))
            column = max({column for column, _ in cells}, key=_get_column_index)
            if _get_column_index(column) >= layout.column_count:
                layout.column_count, layout.last_column_name = _get_column_index(column) + 1, column.decode()
        for hidden in _HIDDEN.finditer(chunk):
            if row := _ROW_NUMBER.match(chunk, chunk.rfind(b"<", 0, hidden.start())):
                layout.hidden_rows.append(int(row[1]))
        for column, row_number, style in styled_cell.findall(chunk) if formats else ():
            layout.number_formats.setdefault(_get_column_index(column), {})[int(row_number)] = formats[style]
    return layout


def format_number(value: float, number_format: str) -> str | None:
    """Display `value` in a scientific, fixed-point or zero-padded format. Return None for any other."""
    tokens = _FORMAT_TOKEN.findall(number_format.partition(";")[0])
    codes = "".join(code for _, _, code in tokens).strip()
    if "E+" in codes.upper():
        return f"{value:.2E}"
    if value < 0 or value >= 1e15:
        return None
    if match := _FIXED_POINT.fullmatch(codes):
        text = f"{value:0{len(match[0])}.{len(match[2])}f}"
        return text if float(text) == value else None  # rounding could make two ids equal
    if not (value.is_integer() and "0" in codes and re.fullmatch(r"[0#_ ()-]+", codes)):
        return None
    # Placeholders take digits from the right, and the first one also takes any that are left over.
    digits, remaining, parts = f"{value:0{codes.count('0')}.0f}", codes.count("0") + codes.count("#"), []
    for quoted, escaped, code in reversed(tokens):
        if code in ("0", "#"):
            remaining -= 1
            digits, taken = (digits[:-1], digits[-1:]) if remaining else ("", digits)
            parts.append(taken)
        else:
            parts.append(quoted + escaped + code)
    return "".join(reversed(parts)).strip()


def _get_column_index(name: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(name))) - 1


def _iter_chunks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """Yield the bytes of `part` in chunks that never end inside a tag."""
    with archive.open(part) as file:
        tail = b""
        while data := file.read(_CHUNK_BYTES):
            chunk, bracket, rest = (tail + data).rpartition(b"<")
            tail = bracket + rest[:_CHUNK_BYTES]
            yield chunk


def _find_sheet_part(archive: ZipFile, sheet_name: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    attributes = {sheet.get("name"): sheet.attrib for sheet in sheets}[sheet_name]
    relationship_id = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in relationships}[relationship_id]
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _read_number_formats(archive: ZipFile) -> dict[bytes, str]:
    """Map each style index to its number format, for the formats that `format_number` applies."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in custom}
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index).encode(): code for index, code in enumerate(used) if format_number(1.0, code)}
