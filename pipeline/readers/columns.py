"""Which of a file's columns holds which of our fields."""

import re
import unicodedata
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pipeline.readers.notes import format_list
from pipeline.refusal import Refusal

CLIP_HEADINGS = (
    *("clip", "clip id", "video", "video id", "file", "file name", "path"),
    *("動画", "動画ID", "動画名", "クリップ", "ファイル", "ファイル名"),
)
SOURCE_HEADINGS = ("source", "source id", "source video", "youtube id", "元動画", "出典", "ソース")
CAPTION_HEADINGS = {
    "clip": CLIP_HEADINGS,
    "place": ("place", "where", "場所", "どこで"),
    "person": ("person", "who", "人物", "誰が", "だれが"),
    "action": ("action", "what", "動作", "行動", "何をしている"),
    "worker": ("worker", "worker id", "annotator", "作業者", "作業者ID", "作業者名", "ワーカー"),
    "label": ("label", "ラベル"),
    "source": SOURCE_HEADINGS,
    "split": ("split", "分割"),
}
# Given as a column's name, it turns the field off.
NO_COLUMN = "-"

_NO_PART_OF_A_NAME = re.compile(r"[\s_\-\ufeff]")


class Record(NamedTuple):
    """One row of any kind of file: its cells in the order of our fields, and why they are unsound, if so."""

    where: str
    cells: Sequence[str]
    problem: str = ""


def cell_text(value: object) -> str:
    """A number as it would be typed: a spreadsheet or a JSON writer may have made 7 into 7.0."""
    if isinstance(value, float) and value.is_integer():
        # A float keeps 15 digits, so a longer id has lost some. Scientific notation marks it as damaged.
        return str(int(value)) if abs(value) < 1e15 else f"{value:.5E}"
    return "" if value is None else str(value)


def tidy(name: str) -> str:
    """A clip, worker, label or source as we store it."""
    return unicodedata.normalize("NFC", name).replace("\0", "").strip()


def folded(heading: str) -> str:
    return _NO_PART_OF_A_NAME.sub("", unicodedata.normalize("NFKC", heading)).casefold()


@dataclass(frozen=True)
class Columns:
    """The headings that each field may have. A field's first heading wins over its others."""

    headings: Mapping[str, tuple[str, ...]]
    required: tuple[str, ...]
    advice: str = ""
    # Fields that are read only from our own exports, which we know by their having all the `marks`.
    ours: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    # Columns of our own exports that are computed from the others, and so are not reported as ignored.
    derived: tuple[str, ...] = ()

    def missing_from(self, header: Iterable[str]) -> list[str]:
        present = set(map(folded, header))
        return [field for field in self.required if present.isdisjoint(map(folded, self.headings[field]))]

    def locate(self, header: Sequence[str]) -> list[int | None]:
        """Each field's position in the header, in the order of `headings`."""
        if missing := self.missing_from(header):
            wanted = " or ".join(f'"{self.headings[field][0]}"' for field in missing)
            found = ", ".join(name.strip()[:40] for name in header[:20] if name.strip()) or "none"
            raise Refusal(f"it has no column {wanted}. The columns found are: {found}. {self.advice}".strip())
        return self.locate_present(header)

    def locate_present(self, header: Sequence[str]) -> list[int | None]:
        """As `locate`, but a required field that `header` lacks gives None."""
        unread = () if self._is_own_export(header) else self.ours
        return [None if field in unread else self.position(field, header) for field in self.headings]

    def list_ignored(self, header: Sequence[str]) -> list[str]:
        """Return the non-empty headings that no field reads."""
        positions = set(self.locate_present(header))
        derived = self.derived if self._is_own_export(header) else ()
        unread = (name.strip() for position, name in enumerate(header) if position not in positions)
        return [name for name in unread if name and folded(name) not in derived]

    def _is_own_export(self, header: Sequence[str]) -> bool:
        return set(self.marks) <= set(map(folded, header))

    def position(self, field: str, header: Sequence[str]) -> int | None:
        accepted = [folded(heading) for heading in self.headings[field]]
        for wanted in accepted[:1], accepted[1:]:
            positions = [position for position, name in enumerate(header) if folded(name) in wanted]
            if len(positions) > 1:
                names = " and ".join(f'"{header[position]}"' for position in positions)
                raise Refusal(
                    f"the columns {names} could each be the {field}. Keep one. {self.advice}".strip()
                )
            if positions:
                return positions[0]
        return None


def note_ignored_columns(names: Iterable[str], notes: list[str]) -> None:
    if listed := format_list(names):
        notes.append(f"Columns ignored: {listed}.")


def add_column_option(parser: ArgumentParser) -> None:
    """Adds `--column FIELD=NAME`. The option `columns` is then the mapping that `read_captions` takes."""
    parser.add_argument(
        "--column",
        dest="columns",
        action=_MapColumn,
        default={},
        metavar="FIELD=NAME",
        help=f"read FIELD ({', '.join(CAPTION_HEADINGS)}) from the column called NAME, or from no column "
        f"if NAME is {NO_COLUMN}; may be repeated",
    )


class _MapColumn(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, option: Any = None) -> None:
        field, _, name = value.partition("=")
        if folded(field) not in CAPTION_HEADINGS or not name.strip():
            fields = ", ".join(CAPTION_HEADINGS)
            raise ArgumentError(self, f"{value} is not FIELD=NAME, where FIELD is one of {fields}")
        namespace.columns = {**namespace.columns, folded(field): name}
