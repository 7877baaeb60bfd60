"""A crowd platform's list of submissions. Each platform has its own columns, so every cell is searched."""

import csv
import io
import re
import unicodedata
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pipeline.completion_codes import codes_in
from pipeline.readers import workbook
from pipeline.readers.columns import folded
from pipeline.readers.delimited import SEPARATORS
from pipeline.readers.files import read_text, reading
from pipeline.readers.grid import HEADER_WITHIN_ROWS
from pipeline.refusal import Refusal

MOST_ROWS = 10_000

_CODE_HEADING = re.compile(r"(codes?|コード|合言葉|キーワード|パスワード|回答)\d?$|コードを.*(入力|記入)")
_PERSON = "(participant|worker|user|member|lancer|ワーカー|作業者|ランサー|ユーザー?|会員|参加者|回答者)"
# Matched in full, because a column such as "Task name" would make all rows one sender's. In the order of
# the fields of `Identifiers`.
_IDENTIFIER_HEADINGS = (
    re.compile("(submission|session|assignment|作業|回答|提出)(id|番号)"),
    re.compile(f"{_PERSON}(id|番号|(ページ)?url)|prolificp?id"),
    re.compile(f"{_PERSON}(name|名)?|name|nickname|お?名前|氏名|ニックネーム|表示名"),
)
_PROFILE_URL = re.compile(r"crowdworks\.jp/public/employees/\d+|lancers\.jp/profile/[\w.-]+")
# What platforms and spreadsheets show in place of a value, including a long number that Excel rounded.
_PLACEHOLDER = re.compile(
    r"\W*|\W*(退会|匿名|非公開).*|n/a|nan|none|null|anonymous|なし|#\D+0?[?!a]|[\d.]+e\+\d+"
)
# A numeric id as a spreadsheet may save it: 1,234,567 or 1234567.0.
_FORMATTED_INTEGER = re.compile(r"(\d{1,3}(?:[,.]\d{3})+|\d+)(?:[,.]00?)?")
_SENDER_HEADING = re.compile("participant|worker|user|name|ワーカー|作業者|ランサー|ユーザ|会員|名前|氏名")
_TIMESTAMP = re.compile(r"\d{4}[-/年]\d\d?[-/月]\d\d?\b|\d{4}年\d\d?月\d\d?日")


class Identifiers(NamedTuple):
    """Case-folded values that stay the same between downloads. Each is empty where the table lacks it."""

    submission_id: str = ""
    sender_id: str = ""
    sender_name: str = ""


class Submission(NamedTuple):
    row: int
    cells: list[str]
    code: str  # empty where the row holds nothing like one
    identifiers: Identifiers
    # The row's other text, to compare where identifiers are missing. The first is the form to store. The
    # others are forms in which version 0.1.0 may have stored this row.
    fingerprints: list[str]


def read_submissions(path: Path, notes: list[str]) -> list[Submission]:
    """Return the submissions in `path`, and name its hidden sheets in `notes`."""
    with reading(path):
        is_workbook = path.suffix.lower() in workbook.EXTENSIONS
        submissions = _read_workbook(path, notes) if is_workbook else pasted_submissions(read_text(path))
        if not submissions:
            raise Refusal(" ".join(["it lists no submissions.", *notes]))
        return submissions


def _read_workbook(path: Path, notes: list[str]) -> list[Submission]:
    """Each sheet has its own header, and its row numbers continue those of the sheet before it."""
    submissions, row_offset = [], 0
    for sheet in workbook.iter_sheets(path, notes):
        rows = list(islice(sheet.rows, MOST_ROWS + 1))
        submissions += _parse_rows(rows, row_offset)
        row_offset += len(rows)
    return submissions


def pasted_submissions(text: str) -> list[Submission]:
    text = text.replace("\0", "")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(SEPARATORS, key=text.count))
    try:
        rows = list(islice(reader, MOST_ROWS + 1))
    except csv.Error as error:
        raise Refusal(f"it is not a table ({error}).") from error
    # An unclosed quote would attribute the codes of all later rows to its row's sender.
    if text.count('"') % 2 and any("\n" in cell.strip() for cell in rows[-1]):
        raise Refusal(f"row {len(rows)} opens a quote that is never closed. Remove it.")
    return _parse_rows(rows, row_offset=0)


def _parse_rows(rows: list[list[str]], row_offset: int) -> list[Submission]:
    if row_offset + len(rows) > MOST_ROWS:
        raise Refusal(f"it is over the limit of {MOST_ROWS:,} rows.")
    top = _header_index(rows)
    header = [] if top is None else rows[top]
    names = [folded(name) for name in header]
    senders = [position for position, name in enumerate(names) if _SENDER_HEADING.search(name)]
    positions = [
        next((position for position, name in enumerate(names) if heading.fullmatch(name)), None)
        for heading in _IDENTIFIER_HEADINGS
    ]
    submissions = []
    for index in range(0 if top is None else top + 1, len(rows)):
        row = [cell.strip() for cell in rows[index]]
        if not any(row) or list(map(folded, row)) == names or row[0].startswith("```"):
            continue
        codes = [code for cell in row for code in codes_in(cell)]
        others = {position: cell for position, cell in enumerate(row) if cell and not codes_in(cell)}
        identity = _read_identifiers(others, positions), _compute_fingerprints(others, senders)
        # Under a header a row is one submission, though a form may ask for the code twice.
        for code in (list(dict.fromkeys(codes)) if header else codes) or [""]:
            submissions.append(
                Submission(row_offset + index + 1, [cell for cell in row if cell], code, *identity)
            )
    return submissions


def _read_identifiers(cells: dict[int, str], positions: list[int | None]) -> Identifiers:
    values = ("" if position is None else _fold_value(cells.get(position, "")) for position in positions)
    identifiers = Identifiers(*("" if _PLACEHOLDER.fullmatch(value) else value for value in values))
    if profile := _PROFILE_URL.search(identifiers.sender_id or " ".join(cells.values()).casefold()):
        return identifiers._replace(sender_id=profile[0])
    return identifiers


def _fold_value(cell: str) -> str:
    """Unlike `folded`, this keeps - and _, by which two user names can differ."""
    value = "".join(unicodedata.normalize("NFKC", cell).casefold().split())
    number = _FORMATTED_INTEGER.fullmatch(value)
    return re.sub("[,.]", "", number[1]) if number else value


def _compute_fingerprints(cells: dict[int, str], sender_positions: list[int]) -> list[str]:
    # A timestamp, such as that of approval, can change between downloads.
    stable = [cell for cell in cells.values() if not _TIMESTAMP.match(cell)]
    sender = [cells.get(position, "") for position in sender_positions]
    forms = [sender] * bool(sender_positions) + [stable, list(cells.values())]
    return [" ".join(filter(None, map(folded, form))) for form in forms]


def _is_heading(name: str) -> bool:
    return bool(_CODE_HEADING.search(name)) or any(each.fullmatch(name) for each in _IDENTIFIER_HEADINGS)


def _header_index(rows: list[list[str]]) -> int | None:
    """The header names a column of codes or identifiers. Only narrower rows above it are titles."""
    widest = 0
    for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if any(map(codes_in, row)):
            break
        names = [name for name in map(folded, row) if name]
        if len(names) > max(widest, 1) and any(map(_is_heading, names)):
            return index
        widest = max(widest, len(names))
    first = next((index for index, row in enumerate(rows) if "".join(row).strip()), None)
    return first if first is not None and _is_heading(folded("".join(rows[first]))) else None
