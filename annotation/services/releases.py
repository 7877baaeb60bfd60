"""Exporting a campaign as a release."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.db import connection

from annotation.models import COUNTED, Campaign, Status
from annotation.services.clip_files import open_video, video_name
from annotation.services.file_integrity import backfill_video_records, describe_damage, find_damaged_videos
from annotation.services.locking import snapshot
from annotation.services.records import read_records
from annotation.services.splits import SplitPlan, SplitRequest, plan_split, split_settings, storing_split
from exporters.manifest import read_manifest
from exporters.redaction import PathRedactor
from exporters.release import ClipRecord, Release, Review, Settings
from exporters.staging import staged
from exporters.videos import MissingVideoError, Videos, choose_videos
from exporters.writer import write_release
from pipeline.garbage import collecting_seldom
from pipeline.progress import Progress, silent
from pipeline.refusal import Refusal
from pipeline.splits import SPLITS
from pipeline.text.tokenise import tokenizer


def export_release(
    campaign: Campaign, out: Path, settings: Settings, request: SplitRequest, progress: Progress = silent
) -> tuple[Release, Videos]:
    """The seed and the method of splitting come from `request` and the campaign, not from `settings`."""
    split_settings(campaign, request)  # these refusals need not wait for the reading
    tokenizer(settings.tokenizer)
    with staged(out) as stage, collecting_seldom():
        backfill_video_records(campaign, progress)  # the split needs their hashes
        progress("Reading captions", 0, 1)
        release, plan = _read_release(campaign, settings, request)
        progress("Reading captions", 1, 1)
        try:
            videos = write_release(release, stage.folder, open_video, progress)
        except MissingVideoError:
            _validate_videos(campaign, release, {}, progress)  # names every such clip, and not only the first
            raise
        if videos.paths:
            _validate_videos(campaign, release, read_manifest(stage.folder)["files"], progress)
        stage.flush(progress)
        # Stored first: after a kill between the two, the next export deals the same split, whereas a release
        # whose split was never stored could later see its test clips in training.
        with storing_split(campaign, plan):
            stage.publish()
    return release, videos


def _read_release(campaign: Campaign, settings: Settings, request: SplitRequest) -> tuple[Release, SplitPlan]:
    with snapshot():
        campaign.refresh_from_db()
        records = read_records(campaign, COUNTED if settings.include_unreviewed else (Status.APPROVED,))
    if not connection.in_atomic_block:
        connection.close()  # frees SQLite's page cache, and copying videos can outlast an idle connection
    if not records.clips:
        raise Refusal(_why_empty(campaign, records.review))
    plan = plan_split(campaign, records.all_clips, request)
    redactor, redacted_count = PathRedactor(list(records.all_clips.values())), 0
    splits: dict[str, list[ClipRecord]] = {split: [] for split in SPLITS}
    for clip in records.clips:
        splits[plan.splits[clip.name]].append(redacted := redactor.redact(clip))
        redacted_count += redacted is not clip
    release = Release(
        title=campaign.name,
        splits={split: sorted(clips, key=lambda clip: clip.name) for split, clips in splits.items()},
        settings=replace(settings, seed=plan.seed, split_by=plan.split_by),
        review=records.review,
        extra_guidelines=campaign.guidelines,
        redacted_clip_count=redacted_count,
    )
    return release, plan


def _validate_videos(
    campaign: Campaign, release: Release, manifest_files: Mapping[str, Any], progress: Progress
) -> None:
    """Raise `Refusal` if a video of `release` is damaged. Copies in `manifest_files` are not re-read."""
    paths = choose_videos(release).paths
    hashes = {paths[clip.name]: clip.sha256 for clip in release.clips if clip.name in paths}
    digests = {
        video_name(sha256): (entry["bytes"], entry["sha256"])
        for path, sha256 in hashes.items()
        if (entry := manifest_files.get(path))
    }
    if damaged := find_damaged_videos(campaign, hashes.values(), digests, progress):
        raise Refusal(f"{describe_damage(damaged)} Or export without --with-videos. Nothing was written.")


def _why_empty(campaign: Campaign, review: Review) -> str:
    message = f"Campaign {campaign.slug} has no approved captions to export."
    if pending := review.left_out.get(Status.PENDING):
        return f"{message} Waiting for review: {pending:,}. Approve some, or add --include-unreviewed."
    if review.left_out:
        return f"{message} All that it has are rejected, surplus, or on reported or removed clips."
    return message
