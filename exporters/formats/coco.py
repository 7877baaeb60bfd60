"""COCO captions: for each split, one file of sentences and one for each slot."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import batched
from json.encoder import encode_basestring_ascii as quote  # pycocotools opens files without an encoding
from operator import attrgetter
from pathlib import Path
from typing import TextIO

from exporters.release import ClipRecord, Release
from exporters.videos import Videos
from pipeline.text.template import SLOTS

FOLDER = "coco"
TASKS = ("sentence", *SLOTS)
ID_BITS = 53  # the most that every JSON reader keeps exactly
CAPTION_BITS = 4
CLIPS_PER_BATCH = 1_000


def write(release: Release, videos: Videos, folder: Path) -> None:
    (folder / FOLDER).mkdir()
    ids = stable_ids(release.clips)
    for split, clips in release.splits.items():
        images = ",".join(f'\n{{"id":{ids[clip.name]},"file_name":{quote(clip.name)}}}' for clip in clips)
        with ExitStack() as stack:
            files: dict[str, TextIO] = {
                task: stack.enter_context((folder / FOLDER / f"{split}_{task}.json").open("w", newline=""))
                for task in TASKS
            }
            for task, file in files.items():
                info = json.dumps({"description": f"{release.title}: {split}, {task}"})
                file.write(f'{{"info":{info},"licenses":[],"type":"captions","images":[{images}],')
                file.write('"annotations":[')
            # In batches: whole files, built in memory, would double the export's peak.
            for number, batch in enumerate(batched(clips, CLIPS_PER_BATCH)):
                _write_annotations(files, batch, ids, "," if number else "")
            for file in files.values():
                file.write("]}\n")


def _write_annotations(
    files: dict[str, TextIO], clips: Sequence[ClipRecord], ids: dict[str, int], separator: str
) -> None:
    phrases = [caption for clip in clips for caption in clip.captions]
    starts = [
        f'\n{{"id":{ids[clip.name] + number},"image_id":{ids[clip.name]},"caption":'
        for clip in clips
        for number in range(len(clip.captions))
    ]
    for task, file in files.items():
        texts = map(quote, map(attrgetter(task), phrases))
        file.write(
            separator + ",".join(f"{start}{text}}}" for start, text in zip(starts, texts, strict=True))
        )


def stable_ids(clips: Iterable[ClipRecord]) -> dict[str, int]:
    """A hash of each clip's name, so that it is the same in every release and every installation.

    A clip's captions are numbered up from it, within blocks that no other clip gets.
    """
    ids = {}
    taken: set[int] = set()
    for clip in clips:
        block = int.from_bytes(hashlib.sha256(clip.name.encode()).digest()) >> (256 - ID_BITS + CAPTION_BITS)
        length = 1 + (len(clip.captions) >> CAPTION_BITS)
        while not taken.isdisjoint(range(block, block + length)):
            block += 1
        taken.update(range(block, block + length))
        ids[clip.name] = block << CAPTION_BITS
    return ids
