"""The videos below a folder, and the clip id of each."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline.refusal import Refusal

# A file with one of these is meant as a video, so it is an error if it does not decode.
_VIDEO_ONLY_EXTENSIONS = frozenset(
    {"3g2", "3gp", "asf", "avi", "dv", "f4v", "flv", "m2t", "m2ts", "m4v", "mkv", "mod", "mov"}
    | {"mp4", "mpeg", "mpg", "mts", "mxf", "ogv", "qt", "tod", "ts", "vob", "webm", "wmv"}
)
VIDEO_EXTENSIONS = (
    _VIDEO_ONLY_EXTENSIONS
    | {"apng", "dav", "divx", "gif", "gxf", "h264", "h265", "hevc", "ivf", "m1v", "m2v"}
    | {"mpe", "nut", "obu", "ogg", "ogm", "rm", "rmvb", "swf", "vro", "webp", "wtv", "y4m"}
)

# What archivers, file servers and operating systems leave among people's files, besides dot files.
_SYSTEM_FOLDERS = {
    "__MACOSX",
    "@eaDir",
    "#recycle",
    "$RECYCLE.BIN",
    "System Volume Information",
    "lost+found",
}


def without_extension(name: str) -> str:
    """Only a video's extension goes: the `.2` of `take1.2` is part of the name."""
    stem, _, extension = name.rpartition(".")
    return stem if stem and extension.lower() in VIDEO_EXTENSIONS else name


def is_video(name: str) -> bool:
    return without_extension(name) != name


def id_prefix(prefix: str) -> str:
    folder = unicodedata.normalize("NFC", prefix).strip("/")
    return f"{folder}/" if folder else ""


def find_videos(root: Path, prefix: str = "") -> dict[str, Path]:
    """Each video by its clip id: its path below `root`, in NFC, as if in a folder called `prefix`.

    An extension in `VIDEO_EXTENSIONS` is dropped, unless two files would then share an id.
    """
    videos: dict[str, Path] = {}
    for name in visible_files(root):
        if not _is_video_file(root / name):
            continue
        composed = unicodedata.normalize("NFC", id_prefix(prefix) + name)
        if composed in videos:
            raise Refusal(f"Two files are called {root / name}, in different Unicode forms. Rename one.")
        videos[composed] = root / name
    takers = Counter(map(without_extension, videos)) + Counter(videos.keys())
    return {
        name if takers[without_extension(name)] > 1 else without_extension(name): path
        for name, path in videos.items()
    }


def _is_video_file(path: Path) -> bool:
    if path.suffix[1:].lower() in _VIDEO_ONLY_EXTENSIONS:
        return True
    from pipeline.media.probe import contains_video  # PyAV is slow to load, and matching names needs none

    return contains_video(path)


def visible_files(root: Path) -> list[str]:
    """The paths below `root`, sorted, with forward slashes, and without hidden or system files."""
    try:
        return sorted(_walk(str(root), "", frozenset()))
    except OSError as error:
        raise Refusal(f"Cannot read the folder {error.filename}: {error.strerror}.") from error


def _walk(folder: str, below: str, ancestors: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in ancestors:  # links are followed, but not in circles
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _SYSTEM_FOLDERS:
                continue
            if entry.is_dir():
                yield from _walk(entry.path, f"{below}{entry.name}/", ancestors | {real})
            else:
                yield below + entry.name
