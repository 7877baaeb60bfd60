"""Which files the card and the Croissant metadata point loaders at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from exporters.formats import jsonl, parquet, with_jsonl
from exporters.release import Release

_NUMBER_OR_DATE = re.compile(r"\s*[+-]?([\d._]+(e[+-]?\d+)?|nan|inf|infinity)\s*|\d{4}-\d\d-\d\d.*", re.I)


@dataclass(frozen=True)
class LoadableFiles:
    media_type: str
    paths: Mapping[str, str]  # by split; loaders fail on an empty one, so those are left out


def formats_to_write(release: Release) -> tuple[str, ...]:
    """Loaders guess types in JSON, so Parquet is added where they could change an id: 007, 2024-05-01."""
    wanted = set(release.settings.formats)
    texts = {text for clip in release.clips for text in (clip.name, clip.label, clip.source)}
    if any(map(_NUMBER_OR_DATE.fullmatch, texts)):
        wanted.add("parquet")
    return with_jsonl(wanted)


def loadable_files(release: Release, formats: tuple[str, ...]) -> LoadableFiles:
    form = parquet if "parquet" in formats else jsonl
    return LoadableFiles(
        form.MEDIA_TYPE, {split: form.path_of(split) for split, clips in release.splits.items() if clips}
    )
