"""Lists of clips to import or to leave out, one on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.media.folder import is_video
from pipeline.readers import workbook
from pipeline.readers.clip_names import ClipNames
from pipeline.readers.columns import CLIP_HEADINGS, folded, tidy
from pipeline.readers.excel_damage import ERROR_VALUE
from pipeline.readers.files import iter_lines, open_text, reading
from pipeline.refusal import Refusal

# Of a list or a sources table. One that names the paper's 79,822 clips has about 3 MB.
MAX_LIST_BYTES = 50 * 10**6

_SEPARATOR = re.compile("[,\t;]")
_CLASS_NUMBER = re.compile(r" +\d+$")  # STAIR's lists have one after each path
_TRAILING_COMMENT = re.compile(r"\s+#.*")
_MARKUP = re.compile(r"```\w*|sep=.?")  # a code fence from a chat, or a hint for Excel
_HEADINGS = set(map(folded, CLIP_HEADINGS))
_PADDING = "\ufeff\0\r\n\t \u00a0\u3000\"'"


@dataclass
class Listed:
    clips: set[str] = field(default_factory=set)
    missing: dict[str, str] = field(
        default_factory=dict
    )  # each entry that matches nothing, with its location
    notes: list[str] = field(default_factory=list)


def validate_list_size(path: Path) -> None:
    if path.stat().st_size > MAX_LIST_BYTES:
        raise Refusal(f"it is over the limit of {MAX_LIST_BYTES // 10**6} MB. Split it into several files.")


def find_clips(reference: str, clips: ClipNames) -> list[str]:
    """Text that is copied from a web page may have no-break spaces in place of a name's spaces."""
    return clips.find(reference) or clips.find(tidy(reference).replace("\u00a0", " "))


def read_clip_lists(paths: Iterable[Path], clips: ClipNames) -> Listed:
    """A bare name stands for every clip that has it."""
    listed = Listed()
    for path in map(Path, paths):
        notes: list[str] = []
        is_empty = True
        with reading(path):
            validate_list_size(path)
            for location, entry in _iter_entries(_iter_lines(path, notes), clips):
                is_empty = False
                if found := find_clips(entry, clips):
                    listed.clips.update(found)
                else:
                    listed.missing.setdefault(entry, f"{path.name}, {location}")
        listed.notes += [f"{path}: {note}" for note in notes] + [f"{path} names no clip."] * is_empty
    return listed


def _iter_lines(path: Path, notes: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Yield the location, the text and the cells of each line, or of each row of a workbook."""
    if path.suffix.lower() in workbook.EXTENSIONS:
        for sheet in workbook.iter_sheets(path, notes):
            for number, cells in enumerate(sheet.rows, 1):
                yield f"{sheet.name}, row {number}", "\t".join(cells), cells
        return
    with open_text(path) as file:
        for number, line in enumerate(iter_lines(file), 1):
            yield f"line {number}", line, _SEPARATOR.split(_TRAILING_COMMENT.sub("", line))


def _iter_entries(lines: Iterable[tuple[str, str, list[str]]], clips: ClipNames) -> Iterator[tuple[str, str]]:
    """Yield each reference with its location: a line's clip column, or else all its file names and ids."""
    clip_column = None
    for location, line, raw_cells in lines:
        cells = [_clean_entry(cell) for cell in raw_cells]
        if find_clips(whole_line := _clean_entry(line), clips):  # a name may contain a separator or a #
            yield location, whole_line
        elif _MARKUP.fullmatch(whole_line) or (whole_line[:1] == "#" and not ERROR_VALUE.match(whole_line)):
            continue
        elif not any(map(is_video, cells)) and (
            columns := [index for index, cell in enumerate(cells) if folded(cell) in _HEADINGS]
        ):
            clip_column = columns[0] if sum(map(bool, cells)) > 1 else None  # one heading fixes no layout
        elif clip_column is not None and (entry := "".join(cells[clip_column : clip_column + 1])):
            yield location, entry
        else:
            # Other cells may be notes or class numbers.
            entries = [cell for cell in cells if is_video(cell) or ("/" in cell and cell in clips)]
            yield from ((location, entry) for entry in entries or list(filter(None, cells))[:1])


def _clean_entry(text: str) -> str:
    entry = text.strip(_PADDING)
    path = _CLASS_NUMBER.sub("", entry)
    return path if is_video(path) else entry
