"""The manifest: a release's format version, its settings, and a checksum for each file."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import orjson

from exporters import bundle, videos
from exporters.formats import coco, jsonl, parquet
from exporters.release import Release
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal
from pipeline.splits import SPLITS

PATH = "manifest.json"
FORMAT_VERSION = 1

# A file that appears in one of these changes the release. Elsewhere it is the user's own: results, caches.
SEALED_FOLDERS = (*bundle.FOLDERS, videos.FOLDER, coco.FOLDER, parquet.FOLDER)


@dataclass(frozen=True)
class Verification:
    files: int
    problems: list[str]


def write_json(path: Path, content: Any) -> None:
    path.write_bytes(orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def describe_file(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        return {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "bytes": file.tell()}


def write_manifest(release: Release, chosen: videos.Videos, folder: Path, progress: Progress) -> None:
    """It has no date, so that the same data and settings give the same release."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    manifest = {
        "format_version": FORMAT_VERSION,
        "title": release.title,
        "settings": asdict(release.settings),
        "splits": release.counts(),
        "videos": chosen.counts(),
        "files": dict(_describe_files(folder, names, progress)),
    }
    write_json(folder / PATH, manifest)


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / PATH
    if not path.is_file():
        raise Refusal(f"{folder} is not a release: it has no {PATH}.")
    try:
        manifest = orjson.loads(path.read_bytes())
    except orjson.JSONDecodeError as error:
        raise Refusal(f"{path} is damaged: {error}.") from error
    match manifest:
        case {"format_version": int(version)} if version != FORMAT_VERSION:
            raise Refusal(f"{folder} has format version {version}; this Dokodare reads {FORMAT_VERSION}.")
        case {"format_version": int(), "settings": dict(), "files": dict(files)}:
            if outside := [name for name in files if Path(name).anchor or ".." in Path(name).parts]:
                raise Refusal(f"{path} is damaged: {outside[0]} lies outside the release.")
            if unlisted := [name for name in map(jsonl.path_of, SPLITS) if name not in files]:
                raise Refusal(f"{path} is damaged: it does not list {unlisted[0]}.")
            return manifest
    raise Refusal(f"{path} is damaged: it lacks the format version, the settings or the list of files.")


def verify(folder: Path, progress: Progress = silent) -> Verification:
    listed = read_manifest(folder)["files"]
    found = dict(_describe_files(folder, [name for name in listed if (folder / name).is_file()], progress))
    problems = [
        f"{name} has changed" if name in found else f"{name} is missing"
        for name, description in listed.items()
        if name not in found or found[name] != description
    ]
    # Version 0.1.0 copied a truncated video, and recorded the checksum of the copy.
    videos_prefix = f"{videos.FOLDER}/"
    problems += [
        f"{name} is empty"
        for name, description in found.items()
        if name.startswith(videos_prefix) and description == listed[name] and not description["bytes"]
    ]
    problems += [f"{name} was added" for name in sorted(_sealed_files(folder) - set(map(_composed, listed)))]
    return Verification(len(listed), problems)


def _describe_files(folder: Path, names: list[str], progress: Progress) -> Iterator[tuple[str, Any]]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        # Without a limit, a future for each of 80,000 videos would take 150 MB.
        described = pool.map(describe_file, (folder / name for name in names), buffersize=1_000)
        for done, entry in enumerate(zip(names, described, strict=True), start=1):
            yield entry
            progress("Computing checksums", done, len(names))


def _sealed_files(folder: Path) -> set[str]:
    files = (path for name in SEALED_FOLDERS for path in (folder / name).rglob("*") if path.is_file())
    relative = (path.relative_to(folder) for path in files)
    return {_composed(path.as_posix()) for path in relative if not bundle.is_litter(path)}


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS may list a name in another form than it was given
