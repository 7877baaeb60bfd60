"""The best and the worst test clips, with their frames, like the paper's Figures 3 to 5."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from baselines.features.frames import View, read_frames
from baselines.release import Clip
from baselines.results import PHRASE_WISE, SENTENCE_WISE, System
from baselines.scoring.metrics import CIDER, ROUGE
from pipeline.media.probe import probe
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS, Phrases

CLIPS_OF_EACH_KIND = 4
FRAMES, FRAME_SIZE = 5, 288


@dataclass(frozen=True)
class Example:
    clip: Clip
    frames: list[str]  # data URLs; none if the video is not at hand
    phrase_wise: Phrases
    phrase_wise_cider: float
    sentence_wise: str
    sentence_wise_cider: float


@dataclass(frozen=True)
class Examples:
    modality: str | None
    best: list[Example]
    worst: list[Example]


def best_and_worst(
    test: Sequence[Clip],
    predictions: dict[System, list[str]],
    statistics: dict[System, np.ndarray],
    videos: dict[str, Path],
) -> Examples:
    """By the CIDEr of the phrase-wise sentence, with all the modalities that the run has."""
    whole = min((system for system in predictions if system.system == SENTENCE_WISE), key=System.position)
    joined = whole._replace(system=PHRASE_WISE)

    def example(row: int) -> Example:
        return Example(
            test[row],
            _filmstrip(videos[test[row].id]) if test[row].id in videos else [],
            Phrases(*(predictions[joined._replace(task=slot)][row] for slot in SLOTS)),
            statistics[joined][row, CIDER],
            predictions[whole][row],
            statistics[whole][row, CIDER],
        )

    ranked = np.lexsort((-statistics[joined][:, ROUGE], -statistics[joined][:, CIDER])).tolist()
    half = (len(ranked) + 1) // 2
    best, worst = ranked[:half][:CLIPS_OF_EACH_KIND], ranked[half:][::-1][:CLIPS_OF_EACH_KIND]
    return Examples(whole.modality, list(map(example, best)), list(map(example, worst)))


def _filmstrip(path: Path) -> list[str]:
    try:
        (frames,) = read_frames(path, [View(FRAMES, FRAME_SIZE)])
        video = probe(path.absolute())
    except Refusal:  # with features from a file, nothing else has needed this video to be sound
        return []
    scale = FRAME_SIZE / max(video.width, video.height)
    size = max(round(video.width * scale), 1), max(round(video.height * scale), 1)
    urls = []
    for number in np.unique(np.linspace(0, len(frames) - 1, FRAMES).round().astype(int)):
        jpeg = io.BytesIO()
        Image.fromarray(frames[number]).resize(size).save(jpeg, "JPEG", quality=80)
        urls.append("data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode())
    return urls
