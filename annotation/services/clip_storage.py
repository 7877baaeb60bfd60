"""Convert an original and store its video and filmstrip, unless sound copies are stored already."""

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage

from annotation.services.clip_files import discard_fetched_video, filmstrip_name, video_name
from annotation.services.stored_files import FileRecord, compute_digest, read_digest
from pipeline.media.convert import make_playable


@dataclass
class StorageResult:
    records: list[FileRecord] = field(default_factory=list)  # for the caller to save
    is_changed: bool = False  # a sound filmstrip of version 0.1.0 that is merely redrawn does not count


def store_clip_files(
    original: Path, sha256: str, records: MutableMapping[str, FileRecord], scratch: Path, thread_count: int
) -> StorageResult:
    """Store each file of `original` that differs from its entry in `records`, and update that entry.

    A file of version 0.1.0 was never compared with its original, so it is converted again too.
    This makes no database query, so that it can run in any thread.
    """
    names = filmstrip_name(sha256), video_name(sha256)
    digests = {name: read_digest(name) for name in names}
    stale_names = [
        name
        for name in names
        if name not in records or records[name].is_backfilled or records[name].digest != digests[name]
    ]
    result = StorageResult()
    if not stale_names:
        return result
    with TemporaryDirectory(dir=scratch) as directory:
        filmstrip, video = Path(directory, "filmstrip"), Path(directory, "video")
        scan = make_playable(original, video, filmstrip, thread_count)
        for name in stale_names:
            is_video = name == video_name(sha256)
            with (video if is_video else filmstrip).open("rb") as file:
                digest = compute_digest(file)
                if digest != digests[name]:
                    default_storage.save(name, File(file))
                    is_damaged = not digests[name] or (
                        name in records and records[name].digest != digests[name]
                    )
                    result.is_changed |= is_video or is_damaged
            records[name] = FileRecord(name, *digest, scan.frames_sha256 if is_video else "")
            result.records.append(records[name])
    discard_fetched_video(sha256)
    return result
