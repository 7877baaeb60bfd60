"""Which recording each clip was cut from: a table, or STAIR's clipping scripts."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.readers import stair, workbook
from pipeline.readers.clip_lists import find_clips, validate_list_size
from pipeline.readers.clip_names import ClipNames, ambiguity, label_of, parts_of
from pipeline.readers.columns import CLIP_HEADINGS, SOURCE_HEADINGS, Columns, Record, tidy
from pipeline.readers.excel_damage import describe_excel_damage
from pipeline.readers.files import iter_lines, open_text, reading
from pipeline.readers.notes import MAX_LISTED, format_rows
from pipeline.readers.tables import TableReader
from pipeline.refusal import Refusal

_SCRIPT_HEAD_LENGTH = 65_536
_COLUMNS = Columns({"clip": CLIP_HEADINGS, "source": SOURCE_HEADINGS}, required=("clip", "source"))


@dataclass
class Sources:
    by_clip: dict[str, str] = field(default_factory=dict)
    ignored_rows: list[str] = field(default_factory=list)  # each with its location and cause
    notes: list[str] = field(default_factory=list)

    def format_summary(self) -> str:
        return (
            f"Sources: {len(set(self.by_clip.values())):,} for {len(self.by_clip):,} clips. "
            f"Rows for unknown clips, ignored: {len(self.ignored_rows):,}."
        )

    def __str__(self) -> str:
        return "\n".join([self.format_summary(), *_truncate_rows(self.ignored_rows), *self.notes])


def add_sources_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sources",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a clip,source table, or one of STAIR's clipping scripts; may be repeated",
    )


def read_sources(paths: Iterable[Path], clips: ClipNames) -> Sources:
    """Any doubt about a known clip's source is refused, because a guess could leak into the test split."""
    sources, problems = Sources(), []
    unmatched_paths, near_misses, without_source = [], [], []
    for path in map(Path, paths):
        has_match = False
        with reading(path):
            validate_list_size(path)
            is_script = _is_clipping_script(path)
            for where, (reference, source), problem in _iter_records(path, is_script, sources.notes):
                location, found, source = f"{path}, {where}", find_clips(reference, clips), tidy(source)
                has_match |= bool(found)
                if not found and (is_script or not (problem or describe_excel_damage(tidy(reference)))):
                    sources.ignored_rows.append(f"{location}: {reference or '(empty)'}")
                    if not is_script and (similar := _find_similar_clips(tidy(reference), clips)):
                        near_misses.append((location, reference, similar))
                elif cause := problem or describe_excel_damage(source if found else tidy(reference)):
                    problems.append(f"{location}: {cause}.")
                elif len(found) > 1:
                    problems.append(f"{location}: {ambiguity(reference, found)}.")
                elif not source:
                    without_source.append(found[0])
                elif (earlier := sources.by_clip.setdefault(found[0], source)) != source:
                    problems.append(f"{location}: {found[0]} is given two sources, {earlier} and {source}.")
        if not has_match:
            unmatched_paths.append((path, is_script))
    # Each of STAIR's scripts covers the clips of one licence, of which a subset may have none.
    no_match = [path for path, is_script in unmatched_paths if not (is_script and sources.by_clip)]
    problems[:0] = [f"{path}: no row matches a clip." for path in no_match]
    problems += [
        f"{location}: {reference} is no clip, but {similar[0]} is. Check its spelling and leading zeros."
        for location, reference, similar in near_misses
        if not all(name in sources.by_clip for name in similar)
    ]
    if problems:
        examples = (
            [] if near_misses or not no_match else [f"{row} is unknown." for row in sources.ignored_rows]
        )
        lines = _truncate_rows([*problems, *examples[:3]])
        raise Refusal("\n".join(["Nothing was imported, because of these sources:", *lines]))
    if blank := [name for name in without_source if name not in sources.by_clip]:
        sources.notes += [f"Clips whose source cell is empty: {len(blank):,}.", *_truncate_rows(blank)]
    return sources


def _find_similar_clips(reference: str, clips: ClipNames) -> list[str]:
    """Return the clips that a misspelt `reference` could mean. Another directory means another clip."""
    directory, similar = label_of("/".join(parts_of(reference))).casefold(), clips.similar_to(reference)
    is_compatible = similar and directory in ("", label_of(similar).casefold())
    return clips.find_zero_padded(reference) or ([similar] if similar and is_compatible else [])


def _is_clipping_script(path: Path) -> bool:
    if path.suffix.lower() in workbook.EXTENSIONS:
        return False
    with open_text(path) as file:
        head = file.read(_SCRIPT_HEAD_LENGTH)
    if head.startswith("#!") and not stair.is_clipping_script(head):
        raise Refusal("it is a script, but has no line that ends in << EOS, as STAIR's clipping scripts do.")
    return stair.is_clipping_script(head)


def _iter_records(path: Path, is_script: bool, notes: list[str]) -> Iterator[Record]:
    if is_script:
        with open_text(path) as file:
            yield from stair.script_records(iter_lines(file))
    else:
        yield from (reader := TableReader(path, _COLUMNS))
        notes += [f"{path}: {note}" for note in reader.notes]


def _truncate_rows(rows: list[str]) -> list[str]:
    return [f"  {row}" for row in format_rows(rows, len(rows), MAX_LISTED)]
