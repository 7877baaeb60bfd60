"""The rows of results.json: each system's scores on the test clips, with intervals and the paired test."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from baselines.features.presets import MODALITIES
from baselines.release import SENTENCE, TASKS, Clip
from baselines.scoring.metrics import corpus_scores
from baselines.scoring.scorer import Scorer
from baselines.scoring.uncertainty import intervals, paired_test
from baselines.yardsticks import human_statistics

SENTENCE_WISE, PHRASE_WISE = "sentence-wise", "phrase-wise"
NEAREST, MOST_FREQUENT, HUMAN = "nearest-neighbour", "most-frequent", "human"
SYSTEMS = (SENTENCE_WISE, PHRASE_WISE, NEAREST, MOST_FREQUENT, HUMAN)


class System(NamedTuple):
    task: str
    system: str
    modality: str | None = None

    def position(self) -> tuple[int, ...]:
        """Rows stand in the paper's order, with the yardsticks below."""
        return TASKS.index(self.task), SYSTEMS.index(self.system), [*MODALITIES, None].index(self.modality)


def score_systems(
    test: Sequence[Clip], predictions: dict[System, list[str]], scorer: Scorer
) -> dict[System, np.ndarray]:
    references = {task: [clip.answers(task) for clip in test] for task in TASKS}
    return {
        system: scorer.statistics(written, references[system.task]) for system, written in predictions.items()
    }


def result_rows(
    test: Sequence[Clip], statistics: dict[System, np.ndarray], scorer: Scorer
) -> list[dict[str, Any]]:
    scored = {system: (rows, test) for system, rows in statistics.items()}
    if answered_twice := [clip for clip in test if len(clip.captions) > 1]:
        for task in TASKS:
            rows = human_statistics([clip.answers(task) for clip in answered_twice], scorer)
            scored[System(task, HUMAN)] = (rows, answered_twice)
    return [_row(system, *scored[system], scorer) for system in sorted(scored, key=System.position)]


def _row(system: System, statistics: np.ndarray, clips: Sequence[Clip], scorer: Scorer) -> dict[str, Any]:
    return {
        **system._asdict(),
        **corpus_scores(statistics),
        "intervals": intervals(statistics, [clip.source for clip in clips]),
        "clips": len(clips),
        "signature": scorer.signature,
    }


def paired_tests(test: Sequence[Clip], statistics: dict[System, np.ndarray]) -> list[dict[str, Any]]:
    """Phrase-wise minus sentence-wise, for each modality and metric."""
    sources = [clip.source for clip in test]
    return [
        {"modality": system.modality, "metric": metric, **asdict(difference)}
        for system, rows in statistics.items()
        if system.system == SENTENCE_WISE
        for metric, difference in paired_test(
            statistics[System(SENTENCE, PHRASE_WISE, system.modality)], rows, sources
        ).items()
    ]
