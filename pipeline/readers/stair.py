"""STAIR Actions as it lies on a disk: licence letters, the class list and the clipping scripts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pipeline.readers.clip_lists import validate_list_size
from pipeline.readers.columns import Columns, Record, tidy
from pipeline.readers.files import reading
from pipeline.readers.tables import TableReader

CLASS_LIST = "actionlist.csv"
LICENCES = {"C": "CC0-1.0", "X": "YouTube", "Y": "CC-BY", "Z": "unknown"}

_CLIP_NAME = re.compile(r"(?:^|/)a\d{3}-\d{4}([CXYZ])(?:\.\w+)?$")
_HERE_DOCUMENT = re.compile(r"""<<-?[^\S\r\n]*["']?EOS["']?[^\S\r\n]*(?:[\r\n]|$)""")
_CLASS_COLUMNS = Columns(
    {"label": ("English category", "label", "ラベル"), "name": ("Japanese category", "label_ja", "日本語")},
    required=("label", "name"),
)


def licence_of(clip: str) -> str:
    """Empty for a clip that is not named as STAIR's are."""
    name = _CLIP_NAME.search(clip)
    return LICENCES[name[1]] if name else ""


def find_class_list(folders: Iterable[Path]) -> Path | None:
    return next((folder / CLASS_LIST for folder in folders if (folder / CLASS_LIST).is_file()), None)


def read_class_list(path: Path) -> tuple[dict[str, str], list[str]]:
    """Return each label's Japanese name, and a note for each row that cannot be read."""
    names, notes = {}, []
    with reading(path):
        validate_list_size(path)
        for where, (label, name), problem in TableReader(path, _CLASS_COLUMNS):
            if problem:
                notes.append(f"{path}, {where}, was ignored: {problem}.")
            else:
                names[tidy(label)] = tidy(name)
    return names, notes


def is_clipping_script(text: str) -> bool:
    return _HERE_DOCUMENT.search(text) is not None


def script_records(lines: Iterable[str]) -> Iterator[Record]:
    """The clip and the source in each row of the here-document. The script is read, and never run."""
    inside = False
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not inside or words == ["EOS"]:
            inside = is_clipping_script(line)
        elif len(words) == 4:
            yield Record(f"line {number}", (words[3], words[0].removeprefix("cutted_videos/")))
        elif words and not words[0].startswith("#"):
            yield Record(f"line {number}", (words[-1], ""), "it is not YOUTUBE_ID START DURATION FILE")
