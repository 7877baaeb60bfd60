"""Which videos a release carries, and under which paths."""

import hashlib
import ntpath
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from exporters.release import Release
from pipeline.progress import Progress
from pipeline.refusal import Refusal

FOLDER = "videos"
RENAMED = "_renamed"
LONGEST_NAME_BYTES = 200

# A file or folder name that Linux, macOS and Windows all keep as it is, and that is not hidden.
_PORTABLE = re.compile(r'(?![. ])[^\x00-\x1f\x7f<>:"\\|?*]+(?<![. ])')

# Opens the playable file for a clip's content hash.
OpenVideo = Callable[[str], IO[bytes]]


class MissingVideoError(Refusal):
    """`OpenVideo` found no file for a clip of the release."""


@dataclass(frozen=True)
class Videos:
    paths: Mapping[str, str]  # by clip, relative to the release
    withheld: int  # clips of STAIR Actions, which may not be passed on
    missing: int  # clips that were imported without a video

    def counts(self) -> dict[str, int]:
        return {"included": len(self.paths), "withheld": self.withheld, "missing": self.missing}


def choose_videos(release: Release) -> Videos:
    if not release.settings.with_videos:
        return Videos({}, withheld=0, missing=0)
    present = [clip for clip in release.clips if clip.sha256]
    allowed = [clip.name for clip in present if release.settings.own_use or not clip.licence]
    return Videos(
        video_paths(allowed), withheld=len(present) - len(allowed), missing=len(release.clips) - len(present)
    )


def video_paths(names: Iterable[str]) -> dict[str, str]:
    """`videos/ID.mp4` or, where some disk would refuse that path or mistake it for another, a hashed name."""
    names = list(names)
    spellings = defaultdict(set)
    for name in filter(_is_portable, names):
        for path in _path_and_folders(name):
            spellings[_fold(path)].add(path)

    def file_name(name: str) -> str:
        if _is_portable(name) and all(len(spellings[_fold(path)]) == 1 for path in _path_and_folders(name)):
            return name
        return f"{RENAMED}/{hashlib.sha256(name.encode()).hexdigest()[:32]}"

    return {name: f"{FOLDER}/{file_name(name)}.mp4" for name in names}


def copy_videos(
    release: Release, videos: Videos, folder: Path, open_video: OpenVideo, progress: Progress
) -> None:
    clips = [clip for clip in release.clips if clip.name in videos.paths]
    for done, clip in enumerate(clips, start=1):
        target = folder / videos.paths[clip.name]
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open_video(clip.sha256) as video, target.open("wb") as copy:
                shutil.copyfileobj(video, copy, 2**20)
        except FileNotFoundError as error:
            raise MissingVideoError(
                f"The video of clip {clip.name} is missing from the data folder. "
                "Import the clip again, or export without --with-videos."
            ) from error
        progress("Copying videos", done, len(clips))


def _is_portable(name: str) -> bool:
    parts = name.split("/")
    return (
        len(name.encode()) <= LONGEST_NAME_BYTES
        and _fold(parts[0]) != RENAMED
        and all(_PORTABLE.fullmatch(part) and not ntpath.isreserved(part) for part in parts)
        and not any(_fold(folder).endswith(".mp4") for folder in parts[:-1])  # could be another clip's file
    )


def _path_and_folders(name: str) -> list[str]:
    parts = f"{name}.mp4".split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def _fold(path: str) -> str:
    return unicodedata.normalize("NFD", path).upper().casefold()
