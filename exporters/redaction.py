"""Keep local paths in ids, labels and sources out of a release."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from exporters.release import ClipRecord
from pipeline.local_paths import is_local_path, strip_local_path
from pipeline.splits import SplitClip

# A caption table whose paths had different roots could create ids that lack only the leading slash.
_ROOT_DIRECTORY = re.compile(r"(?:mnt|media|srv|tmp|var|data|Volumes|Users|\w+:)/")
_HOME_DIRECTORY = re.compile(r"home/[^/]+/")


class PathRedactor:
    """Shortens each local path, keeping distinct values distinct.

    `clips` are all the campaign's, oldest first, so that a value stays the same in later releases.
    """

    def __init__(self, clips: Sequence[SplitClip]) -> None:
        table_ids = [clip.name for clip in clips if clip.is_joined or not clip.sha256]
        has_root_ids = any(map(_ROOT_DIRECTORY.match, table_ids))
        home_ids = set(filter(_HOME_DIRECTORY.match, table_ids)) if has_root_ids else set()
        self._names = _assign_replacements(
            [clip.name for clip in clips],
            lambda name: name in home_ids or is_local_path(name),
            lambda name: strip_local_path(name) or "clip",
        )
        self._sources = _assign_replacements(
            [clip.source for clip in clips],
            is_local_path,
            lambda source: posixpath.basename(strip_local_path(source)) or "source",
        )

    def redact(self, clip: ClipRecord) -> ClipRecord:
        """Return `clip` itself if it has no local path."""
        name, source = self._names.get(clip.name, clip.name), self._sources.get(clip.source, clip.source)
        label = clip.label
        if is_local_path(label):
            label = posixpath.basename(strip_local_path(label))
        elif name != clip.name and label in re.split(r"[/\\]", clip.name) and label not in name.split("/"):
            label = ""  # it was taken from a directory that the id has lost
        if (name, source, label) == (clip.name, clip.source, clip.label):
            return clip
        return replace(clip, name=name, source=source, label=label)


def _assign_replacements(
    values: Sequence[str], is_private: Callable[[str], bool], shorten: Callable[[str], str]
) -> Mapping[str, str]:
    taken, replacements = set(values), {}
    last_numbers: dict[str, int] = {}
    for value in filter(is_private, dict.fromkeys(values)):
        short = shorten(value)
        for number in count(last_numbers.get(short, 0) + 1):
            candidate = short if number == 1 else f"{short} ({number})"
            if candidate not in taken:
                break
        last_numbers[short], replacements[value] = number, candidate
        taken.add(candidate)
    return replacements
