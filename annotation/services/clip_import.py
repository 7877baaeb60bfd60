"""Importing a folder of videos.

A clip is registered only once its files are in place, so a killed import leaves nothing half done, and
the next one goes on from there.
"""

import os
import random
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing.pool import ThreadPool
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

from annotation.models import Campaign, Clip
from annotation.services.campaigns import check_campaign, open_campaign
from annotation.services.clip_files import video_name
from annotation.services.clip_import_report import ClipImportReport
from annotation.services.clip_storage import StorageResult, store_clip_files
from annotation.services.clips import NewClip, add_clips
from annotation.services.locking import writing
from annotation.services.sources import fill_in, set_sources
from annotation.services.stored_files import FileRecord, load_records, save_records
from pipeline.clip_joins import find_joins
from pipeline.local_paths import is_local_path
from pipeline.media.folder import id_prefix, without_extension
from pipeline.media.probe import probe
from pipeline.media.store import content_hash, scratch_folder
from pipeline.progress import Progress, silent
from pipeline.readers.clip_folder import FoundClip, read_clip_folder
from pipeline.readers.clip_names import ClipNames
from pipeline.readers.sources import read_sources
from pipeline.readers.stair import licence_of
from pipeline.refusal import Refusal

CLIPS_PER_TRANSACTION = 200
SECONDS_BETWEEN_TRANSACTIONS = 3


@dataclass(frozen=True)
class _PreparedClip:
    """A video whose files are in the storage."""

    video_id: str
    storage: StorageResult
    known_name: str  # of the clip that already has this video, or ""
    clip: NewClip | None  # None if the clip is known and its files are unchanged


def import_clips(
    campaign: Campaign | str,
    folder: Path,
    *,
    prefix: str = "",
    lists: Sequence[Path] = (),
    excludes: Sequence[Path] = (),
    sources: Sequence[Path] = (),
    classes: Path | None = None,
    captions_per_clip: int | None = None,
    progress: Progress = silent,
) -> ClipImportReport:
    """A campaign that is given by its slug is created, or given its target, only once a clip is good."""
    slug = campaign if isinstance(campaign, str) else campaign.slug
    check_campaign(slug, captions_per_clip)
    if is_local_path(prefix.rstrip("/")):
        raise Refusal(f"The prefix {prefix} is an absolute path, and ids are released. Give a short name.")
    found, prefix = read_clip_folder(Path(folder), prefix, lists, excludes, classes), id_prefix(prefix)
    clips = Clip.objects.filter(campaign__slug=slug)
    hashes = dict(clips.values_list("name", "sha256"))
    joined_rows = clips.exclude(video_id="").values_list("name", "video_id", "sha256")
    joined_names = {(video_id, sha256): name for name, video_id, sha256 in joined_rows}
    has_video = {name: bool(sha256) for name, sha256 in hashes.items()}
    directory_name = Path(folder).resolve().name
    joins = find_joins(found.video_ids, has_video, "" if prefix else directory_name)
    names = [*(name for name in hashes if name.startswith(prefix)), *found.video_ids]
    given = read_sources(sources, ClipNames(names, prefix, directory_name))
    late_exclusions = sorted(name for name in found.excluded if hashes.get(name))
    report = ClipImportReport(found, given if sources else None, late_exclusions, joins.unresolved)

    def describe_clips(target: Campaign, clip_names: Mapping[str, str]) -> None:
        """Store the sources and Japanese labels. `clip_names` maps a video's id to its clip's other name."""
        labels = {clip.name: clip.label_ja for clip in found.clips}
        set_sources(target, {clip_names.get(name, name): value for name, value in given.by_clip.items()})
        fill_in(target, "label_ja", {clip_names.get(name, name): value for name, value in labels.items()})

    @cache
    def opened() -> Campaign:
        target = open_campaign(slug, captions_per_clip)
        describe_clips(target, joins.clip_names)
        return target

    def complete_clip(new: NewClip) -> NewClip:
        name, source = joins.clip_names.get(new.name, new.name), given.by_clip.get(new.name, "")
        return replace(new, name=name, video_id="" if name == new.name else new.name, source=source)

    other_names: dict[str, str] = {}
    with closing(_prepare_clips(found.clips, hashes, joined_names)) as outcomes:
        for batch in _batch_outcomes(outcomes, report, progress):
            save_records(record for prepared in batch for record in prepared.storage.records)
            known = [each for each in batch if each.known_name]
            _update_video_properties([each.clip for each in known if each.clip])
            other_names |= {each.video_id: each.known_name for each in known if each.video_id not in hashes}
            if new_clips := [complete_clip(each.clip) for each in batch if each.clip and not each.known_name]:
                add_clips(opened(), new_clips)
                report.added += len(new_clips)
                report.joined |= {new.video_id: new.name for new in new_clips if new.video_id}
    if report.known:
        opened()
    if other_names:
        describe_clips(opened(), other_names)
    return report


def _update_video_properties(repaired: Sequence[NewClip]) -> None:
    """A video that is converted again may come out at another size, in every campaign that shares it."""
    if not repaired:
        return
    by_hash = {new.sha256: new for new in repaired}
    with writing():
        clips = list(Clip.with_hidden.filter(sha256__in=by_hash))
        for clip in clips:
            new = by_hash[clip.sha256]
            clip.seconds, clip.width, clip.height = new.seconds, new.width, new.height
        Clip.with_hidden.bulk_update(clips, ["seconds", "width", "height"])


def _batch_outcomes(
    outcomes: Iterator[tuple[FoundClip, _PreparedClip | Refusal]],
    report: ClipImportReport,
    progress: Progress,
) -> Iterator[list[_PreparedClip]]:
    batch: list[_PreparedClip] = []
    started, total = time.monotonic(), len(report.folder.clips)
    progress("Importing clips", 0, total)
    for done, (clip, outcome) in enumerate(outcomes, 1):
        if isinstance(outcome, Refusal):
            report.refused[clip.path] = str(outcome)
        else:
            batch.append(outcome)
            report.known += bool(outcome.known_name)
            if outcome.known_name and outcome.storage.is_changed:
                report.repaired.append(outcome.known_name)
        progress("Importing clips", done, total)
        is_due = done == total or time.monotonic() - started > SECONDS_BETWEEN_TRANSACTIONS
        if batch and (is_due or len(batch) == CLIPS_PER_TRANSACTION):
            yield batch
            batch, started = [], time.monotonic()


def _prepare_clips(
    clips: Sequence[FoundClip], hashes: Mapping[str, str], joined_names: Mapping[tuple[str, str], str]
) -> Generator[tuple[FoundClip, _PreparedClip | Refusal]]:
    """In shuffled order, which becomes the order of the queue: nobody gets one action all day."""
    cores = os.process_cpu_count() or 1
    threads = max(1, cores // max(1, sum(not hashes.get(clip.name) for clip in clips)))
    records = load_records()
    try:
        with scratch_folder(settings.DOKODARE_HOME / "converting") as scratch, ThreadPool(cores) as pool:

            def attempt(clip: FoundClip) -> tuple[FoundClip, _PreparedClip | Refusal]:
                try:
                    return clip, _prepare_clip(clip, hashes, joined_names, records, scratch, threads)
                except Refusal as refusal:
                    return clip, Refusal(str(refusal))  # its traceback would keep decoded frames in memory

            yield from pool.imap_unordered(attempt, random.sample(clips, len(clips)))
    except OSError as error:
        raise Refusal(f"Cannot store the videos: {error}. Run this again to go on.") from error


def _prepare_clip(
    clip: FoundClip,
    hashes: Mapping[str, str],
    joined_names: Mapping[tuple[str, str], str],
    records: dict[str, FileRecord],
    scratch: Path,
    threads: int,
) -> _PreparedClip:
    try:
        clip.name.encode()
    except UnicodeEncodeError:
        raise Refusal("its name is not UTF-8. Rename it, or unpack its archive as CP932") from None
    sha256 = content_hash(clip.path)
    # An id gains or loses its extension as a namesake comes or goes.
    spellings = clip.name, without_extension(clip.name), clip.name + clip.path.suffix
    known_name = next((name for name in spellings if hashes.get(name) == sha256), "")
    if not known_name and hashes.get(clip.name) != "":  # a clip of exactly this name may await its video
        known_name = joined_names.get((clip.name, sha256), "")
    if hashes.get(clip.name) and not known_name:
        raise Refusal(
            f"the campaign already has a clip {clip.name}, with other content. "
            "To add this one too, rename it or use --prefix"
        )
    storage = store_clip_files(clip.path, sha256, records, scratch, threads)
    if known_name and not storage.is_changed:
        return _PreparedClip(clip.name, storage, known_name, None)
    with default_storage.open(video_name(sha256)) as video:
        playable = probe(video)
    new_clip = NewClip(
        name=clip.name,
        label=clip.label,
        label_ja=clip.label_ja,
        licence=licence_of(clip.name),
        sha256=sha256,
        seconds=round(playable.timing.seconds, 3),
        width=round(playable.width),
        height=round(playable.height),
    )
    return _PreparedClip(clip.name, storage, known_name, new_clip)
