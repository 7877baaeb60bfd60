"""Generated releases, with generated features that know what most of a clip's captions agree on.

`python -m benchmarks.baselines.generated DIR` writes one of the paper's size, with its features.npz.
"""

import json
import sys
import zlib
from collections import Counter
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from baselines.features.presets import IMAGE, MOTION
from baselines.features.table import Features, write_features
from baselines.release import Clip, Release
from benchmarks.phrases import generate_captions
from pipeline.text.morphology import words

SEEN_BY = {IMAGE: ("place", "person"), MOTION: ("action",)}
SIZES = (63_858, 7_982, 7_982)  # clips in train, dev and test


def generated_clips(count: int, per_clip: int = 5) -> list[Clip]:
    return [
        Clip(str(number), str(number), tuple(phrases for _, phrases in captions))
        for number, captions in groupby(generate_captions(count, per_clip), itemgetter(0))
    ]


def generated_release(train: int, dev: int, test: int) -> Release:
    clips = generated_clips(train + dev + test)
    return Release(Path("generated"), clips[:train], clips[train:-test], clips[-test:])


def generated_features(clips: list[Clip], width: int) -> Features:
    """Noise, plus a fixed random direction for each word that three of the clip's captions use in a slot."""

    @cache
    def direction(slot: str, word: str) -> np.ndarray:
        return np.random.default_rng(zlib.crc32(f"{slot} {word}".encode())).standard_normal(width, np.float32)

    matrix = np.random.default_rng(0).standard_normal((len(clips), 2 * width), np.float32)
    features = Features([clip.id for clip in clips], matrix, dict.fromkeys(SEEN_BY, width), {})
    for part, slots in SEEN_BY.items():
        for clip, vector in zip(clips, matrix[:, features.columns([part])], strict=True):
            used = Counter(
                (slot, word) for slot in slots for text in clip.answers(slot) for word in set(words(text))
            )
            vector += sum(direction(*word) for word in sorted(used) if used[word] >= 3)
    return features


def write_generated(folder: Path) -> None:
    release = generated_release(*SIZES)
    folder.mkdir(exist_ok=True)
    for name, clips in release.splits.items():
        lines = (
            {"clip": clip.id, "captions": [caption._asdict() for caption in clip.captions]} for clip in clips
        )
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    write_features(folder / "features.npz", generated_features(release.clips, 2048))


if __name__ == "__main__":
    write_generated(Path(sys.argv[1]))
