"""Verify stored files against their recorded size and hash.

A file that version 0.1.0 stored has no record. It is decoded in full, and gets a record if it is sound.
"""

import os
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched
from typing import IO

from django.core.files.storage import default_storage

from annotation.models import Campaign, Clip, Transfer
from annotation.services.clip_files import VIDEO_PREFIX, filmstrip_name, video_name
from annotation.services.stored_files import Digest, FileRecord, compute_digest, load_records, save_records
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal

STAGE = "Checking stored files"
_FILES_PER_BATCH = 200
_MAX_DURATION_DIFFERENCE = 0.1  # seconds


@dataclass(frozen=True)
class DamagedFile:
    name: str  # in the storage
    problem: str
    owners: Sequence[str]  # the clips or the release that need it

    def __str__(self) -> str:
        return f"{', '.join(self.owners)}: {self.name} {self.problem}."


@dataclass(slots=True)
class _ExpectedFile:
    name: str
    seconds: float | None = None  # of a video
    owners: list[str] = field(default_factory=list)


def find_damaged_files(
    progress: Progress = silent, digests: Mapping[str, tuple[int, str]] | None = None
) -> list[DamagedFile]:
    """Verify every clip's video and filmstrip, and every release archive. Call it outside `snapshot`.

    `digests` holds the size and SHA-256, by storage name, of files that the caller has already read.
    """
    files = _list_clip_files(None, with_filmstrips=True)
    releases = Transfer.objects.filter(kind=Transfer.Kind.RELEASE).exclude(product="")
    for release in releases.select_related("campaign"):
        files.append(_ExpectedFile(release.product, owners=[f"release {release.release_name}"]))
    return _verify_files(files, load_records(), digests or {}, progress)


def find_damaged_videos(
    campaign: Campaign, hashes: Collection[str], digests: Mapping[str, tuple[int, str]], progress: Progress
) -> list[DamagedFile]:
    """Verify the videos of `campaign` whose originals have one of `hashes`."""
    names = set(map(video_name, hashes))
    files = [file for file in _list_clip_files(campaign) if file.name in names]
    return _verify_files(files, load_records(VIDEO_PREFIX), digests, progress)


def backfill_video_records(campaign: Campaign, progress: Progress) -> None:
    """Record each sound video of `campaign` that has no record."""
    recorded = load_records(VIDEO_PREFIX).keys()
    hashes = campaign.clips.exclude(sha256="").values_list("sha256", flat=True)
    if any(video_name(sha256) not in recorded for sha256 in hashes.iterator()):
        _verify_files([f for f in _list_clip_files(campaign) if f.name not in recorded], {}, {}, progress)


def describe_damage(damaged: Sequence[DamagedFile]) -> str:
    advice = "Import a clip's original again to repair it."
    if any(file.name.endswith(".zip") for file in damaged):
        advice += " Delete a damaged release, and make a new one."
    lines = sorted(f"  {file}" for file in damaged)
    return "\n".join([f"Stored files that are damaged or missing: {len(damaged):,}.", *lines, advice])


def _list_clip_files(campaign: Campaign | None, with_filmstrips: bool = False) -> list[_ExpectedFile]:
    clips = (campaign.clips if campaign else Clip.objects).exclude(sha256="")
    videos: dict[str, _ExpectedFile] = {}
    for slug, name, sha256, seconds in clips.values_list("campaign__slug", "name", "sha256", "seconds"):
        video = videos.setdefault(sha256, _ExpectedFile(video_name(sha256), seconds))
        video.owners.append(f"clip {name}" if campaign else f"clip {name} (campaign {slug})")
    files = list(videos.values())
    if with_filmstrips:
        files += [_ExpectedFile(filmstrip_name(sha256), None, each.owners) for sha256, each in videos.items()]
    return files


def _verify_files(
    files: Sequence[_ExpectedFile],
    records: Mapping[str, FileRecord],
    digests: Mapping[str, tuple[int, str]],
    progress: Progress,
) -> list[DamagedFile]:
    def verify_file(expected: _ExpectedFile) -> FileRecord | DamagedFile | None:
        """Return the damage, a new record to save, or None if the file matches its record."""
        record, digest = records.get(expected.name), digests.get(expected.name)
        try:
            if record is None or digest is None:
                with default_storage.open(expected.name) as file:
                    if record is None:
                        return _create_record(expected, file)
                    digest = compute_digest(file)
            problem = _describe_difference(Digest(*digest), record)
        except FileNotFoundError:
            problem = "is missing"
        except OSError as error:
            problem = f"cannot be read ({error.strerror or error})"
        except Refusal as refusal:
            problem = str(refusal)
        return DamagedFile(expected.name, problem, expected.owners) if problem else None

    damaged, done_count = [], 0
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for batch in batched(files, _FILES_PER_BATCH):
            new_records = []
            for result in pool.map(verify_file, batch):
                if isinstance(result, FileRecord):
                    new_records.append(result)
                elif result:
                    damaged.append(result)
                progress(STAGE, done_count := done_count + 1, len(files))
            save_records(new_records, overwrite=False)  # an import may have stored the file meanwhile
    return damaged


def _describe_difference(digest: Digest, record: FileRecord) -> str:
    if digest.size != record.size:
        return f"is damaged: it has {digest.size:,} bytes, and was stored with {record.size:,}"
    return "" if digest.sha256 == record.sha256 else "is damaged: its SHA-256 is not the recorded one"


def _create_record(expected: _ExpectedFile, file: IO[bytes]) -> FileRecord:
    """Decode a file that has no record. Raises `Refusal` if it is damaged."""
    # Imported here because loading the video libraries would slow down every export and backup.
    from PIL import Image

    from pipeline.media.probe import probe
    from pipeline.media.scan import scan_video

    digest, frames_sha256 = compute_digest(file), ""
    if not digest.size:
        raise Refusal("is damaged: it is empty")
    try:
        if expected.name.endswith(".jpg"):
            Image.open(file).load()
        elif expected.name.endswith(".zip"):
            if member := zipfile.ZipFile(file).testzip():
                raise zipfile.BadZipFile(member)
        else:
            video = probe(file)
            seconds = video.timing.seconds
            if abs(seconds - (expected.seconds or seconds)) > _MAX_DURATION_DIFFERENCE:
                raise Refusal(f"it lasts {seconds} s")
            frames_sha256 = scan_video(file, video).frames_sha256
    except (Refusal, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise Refusal("is damaged: it cannot be decoded to its end") from error
    return FileRecord(expected.name, *digest, frames_sha256, is_backfilled=True)
