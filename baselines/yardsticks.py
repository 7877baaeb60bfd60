"""Rows to hold the models against: the most frequent answer, the nearest training clip's, and people's."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from rapidfuzz.distance import Indel
from torch import Tensor
from torch.nn.functional import normalize

from baselines.model.network import Standardise
from baselines.release import Clip
from baselines.scoring.scorer import Scorer

CLIPS_AT_ONCE = 4096


def most_frequent(train: Sequence[Clip], task: str) -> str:
    return Counter(answer for clip in train for answer in clip.answers(task)).most_common(1)[0][0]


def typical_answer(clip: Clip, task: str) -> str:
    """The one of a clip's answers that is most like the others."""
    answers = clip.answers(task)
    return max(
        answers, key=lambda answer: sum(Indel.normalized_similarity(answer, other) for other in answers)
    )


def nearest_clips(train: Tensor, queries: Tensor, widths: list[int]) -> list[int]:
    """For each query, the training row with the greatest cosine, on the scale that the models see."""
    standardise = Standardise(train.shape[1])
    standardise.fit(train, widths)
    nearest = []
    for some in queries.split(CLIPS_AT_ONCE):
        some = standardise(some)
        best = [(some @ normalize(standardise(part)).T).max(1) for part in train.split(CLIPS_AT_ONCE)]
        part = torch.stack([found.values for found in best]).argmax(0)
        within = torch.stack([found.indices for found in best]).gather(0, part[None])[0]
        nearest += (part * CLIPS_AT_ONCE + within).tolist()
    return nearest


def human_statistics(references: Sequence[Sequence[str]], scorer: Scorer) -> np.ndarray:
    """Each reference against its clip's others, averaged within the clip. Every clip needs two references."""
    sizes = np.array([len(answers) for answers in references])
    turns = []
    for turn in range(sizes.max()):
        # A clip whose references are used up still takes part, without weight, as CIDEr depends on all clips.
        others = [list(answers) for answers in references]
        held_out = [answers.pop(turn % len(answers)) for answers in others]
        turns.append(scorer.statistics(held_out, others) * ((turn < sizes) / sizes)[:, None])
    return np.sum(turns, axis=0)
