"""JSON Lines, which every release has: one file for each split, one line for each clip."""

from pathlib import Path
from typing import Any

import orjson

from exporters.release import ClipRecord, Release
from exporters.videos import Videos

MEDIA_TYPE = "application/jsonlines"

# Every value is text, or null where it is unknown.
CLIP_FIELDS = {
    "clip": "The clip's id.",
    "label": "The clip's action label.",
    "source": "The recording that the clip was cut from.",
    "video": "The path of the video within the release.",
    "licence": "The video's licence, for a clip of STAIR Actions.",
    "sha256": "The checksum of the file that the clip was imported from.",
}
CAPTION_FIELDS = {
    "place": "Where: a noun phrase.",
    "person": "Who: a noun phrase.",
    "action": "What they do: a verb phrase.",
    "sentence": "PLACEでPERSONがACTION.",
    "worker": "The writer's pseudonym.",
}


def path_of(split: str) -> str:
    return f"{split}.jsonl"


def line_of(clip: ClipRecord, videos: Videos) -> dict[str, Any]:
    return {
        "clip": clip.name,
        "label": clip.label or None,
        "source": clip.source or None,
        "video": videos.paths.get(clip.name),
        "licence": clip.licence or None,
        "sha256": clip.sha256 or None,
        "captions": [
            {
                "place": phrases.place,
                "person": phrases.person,
                "action": phrases.action,
                "sentence": phrases.sentence,
                "worker": worker,
            }
            for phrases, worker in zip(clip.captions, clip.workers, strict=True)
        ],
    }


def write(release: Release, videos: Videos, folder: Path) -> None:
    for split, clips in release.splits.items():
        with (folder / path_of(split)).open("wb", buffering=2**20) as file:
            for clip in clips:
                file.write(orjson.dumps(line_of(clip, videos), option=orjson.OPT_APPEND_NEWLINE))
