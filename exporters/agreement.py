"""How alike the phrases are that different workers wrote for one clip."""

import random
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.distance.Indel import normalized_similarity

from exporters.release import ClipRecord
from pipeline.text.template import SLOTS, Slot

MOST_CLIPS = 5_000
MOST_CAPTIONS = 20  # of one clip, since the pairs grow with the square


class Agreement(NamedTuple):
    identical: float  # the share of pairs
    similarity: float
    chance: float | None  # the similarity between clips, given two


def measure_agreement(clips: Sequence[ClipRecord]) -> tuple[int, dict[Slot, Agreement]]:
    """The number of clips measured, and the result for each slot."""
    usable = sorted((clip for clip in clips if len(clip.captions) > 1), key=lambda clip: clip.name)
    sample = random.Random(0).sample(usable, min(len(usable), MOST_CLIPS))
    if not sample:
        return 0, {}
    return len(sample), {
        slot: _agreement([[getattr(c, slot) for c in clip.captions[:MOST_CAPTIONS]] for clip in sample])
        for slot in SLOTS
    }


def _agreement(answers: list[list[str]]) -> Agreement:
    """The clips come shuffled, so each one's neighbour is a random other clip."""
    within = [[normalized_similarity(*pair) for pair in combinations(texts, 2)] for texts in answers]
    between = [
        normalized_similarity(*pair)
        for texts, others in pairwise(answers)
        for pair in zip(texts, others, strict=False)
    ]
    return Agreement(
        identical=fmean(scores.count(1) / len(scores) for scores in within),
        similarity=fmean(map(fmean, within)),
        chance=fmean(between) if between else None,
    )
