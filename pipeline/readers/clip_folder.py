"""What a folder of videos offers, once its lists have had their say."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.media.folder import find_videos, id_prefix, visible_files
from pipeline.readers import stair
from pipeline.readers.clip_lists import Listed, read_clip_lists
from pipeline.readers.clip_names import ClipNames, label_of
from pipeline.readers.notes import format_list
from pipeline.refusal import Refusal

_LEADING_ZEROS = re.compile(r"(?<![^/\\])0+(?=\d)")


@dataclass(frozen=True, slots=True)
class FoundClip:
    name: str
    path: Path
    label: str
    label_ja: str


@dataclass(frozen=True)
class ClipFolder:
    clips: list[FoundClip]
    video_ids: Collection[str]  # including those that are left out
    excluded: set[str]
    unlisted: list[str]
    missing: list[str]  # listed, but not in the folder
    unmatched_exclusions: list[str]
    other_files: list[str]
    notes: list[str]


def read_clip_folder(
    folder: Path, prefix: str, lists: Sequence[Path], excludes: Sequence[Path], classes: Path | None
) -> ClipFolder:
    videos, prefix = find_videos(folder, prefix), id_prefix(prefix)
    video_paths = set(videos.values())
    others = [name for name in visible_files(folder) if folder / name not in video_paths]
    if not videos:
        seen = f", only these other files: {format_list(others)}" if others else ""
        raise Refusal(f"There are no videos below {folder}{seen}.")
    names = ClipNames(videos, prefix, folder.resolve().name)
    listed, excluded = read_clip_lists(lists, names), read_clip_lists(excludes, names)
    if lists and not listed.clips:
        example = f", such as {next(iter(listed.missing))}" if listed.missing else ""
        raise Refusal(f"None of the videos below {folder} is among the listed clips{example}.")
    # An import cannot be undone, so a video that an exclusion probably means is held back.
    near_matches = _find_near_matches(excluded.missing, videos, prefix, folder)
    excluded.clips.update(*near_matches.values())
    # STAIR's class list lies in its checkout, with the lists and above the videos.
    classes = classes or stair.find_class_list(
        [folder, folder / "..", *(Path(p).parent for p in [*lists, *excludes])]
    )
    japanese, class_notes = stair.read_class_list(classes) if classes else ({}, [])
    selected = (listed.clips if lists else videos.keys()) - excluded.clips
    labels = {name: label_of(name.removeprefix(prefix)) for name in videos if name in selected}
    if classes and (unnamed := sorted(set(labels.values()) - japanese.keys() - {""})):
        class_notes.append(f"{classes} has no Japanese name for these labels: {format_list(unnamed)}.")
    return ClipFolder(
        clips=[
            FoundClip(name, videos[name], label, japanese.get(label, "")) for name, label in labels.items()
        ],
        video_ids=videos.keys(),
        excluded=excluded.clips,
        unlisted=[name for name in videos if name not in selected and name not in excluded.clips],
        missing=_describe_missing(
            listed, _find_near_matches(listed.missing, videos, prefix, folder), "there is {}"
        ),
        unmatched_exclusions=_describe_missing(excluded, near_matches, "{} is similar, and was excluded"),
        other_files=[name for name in others if not classes or folder / name != classes],
        notes=[*listed.notes, *excluded.notes, *class_notes],
    )


def _find_near_matches(
    entries: Collection[str], video_ids: Iterable[str], prefix: str, folder: Path
) -> dict[str, list[str]]:
    """Return the videos that each entry would match but for letter case, character width or leading zeros."""
    if not entries:
        return {}
    by_folded_id = defaultdict(list)
    for video_id in video_ids:
        by_folded_id[_fold_name(video_id)].append(video_id)
    names = ClipNames(by_folded_id, _fold_name(prefix), _fold_name(folder.resolve().name))
    return {
        entry: [video_id for match in matches for video_id in by_folded_id[match]]
        for entry in entries
        if (matches := names.find(_fold_name(entry)))
    }


def _fold_name(name: str) -> str:
    return _LEADING_ZEROS.sub("", unicodedata.normalize("NFKC", name).casefold())


def _describe_missing(listed: Listed, near_matches: dict[str, list[str]], hint_format: str) -> list[str]:
    lines = []
    for entry, location in listed.missing.items():
        hint = f"; {hint_format.format(' and '.join(near_matches[entry]))}" if entry in near_matches else ""
        lines.append(f"{entry} ({location}{hint})")
    return lines
