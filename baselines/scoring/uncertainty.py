"""Bootstrap intervals and a paired test. Clips cut from one source video are drawn together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baselines.scoring.metrics import corpus_scores, scores

RESAMPLES = 1000
SEED = 0

Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    difference: float
    interval: Interval
    p_value: float


def intervals(statistics: np.ndarray, sources: Sequence[str]) -> dict[str, Interval]:
    """The 95% percentile interval of each score."""
    resampled = _bootstrap(_by_source(statistics, sources))
    return {metric: _middle_95(values) for metric, values in resampled.items()}


def paired_test(first: np.ndarray, second: np.ndarray, sources: Sequence[str]) -> dict[str, Difference]:
    """First minus second. The p-value is two-sided, from swapping the two systems' answers at random."""
    first, second = _by_source(first, sources), _by_source(second, sources)
    swapped = np.random.default_rng(SEED).integers(2, size=(RESAMPLES, len(first))) @ (second - first)
    observed = _minus(corpus_scores(first), corpus_scores(second))
    by_chance = _minus(scores(first.sum(axis=0) + swapped), scores(second.sum(axis=0) - swapped))
    resampled = _minus(_bootstrap(first), _bootstrap(second))
    differences = {}
    for metric, difference in observed.items():
        as_large = np.sum(np.abs(by_chance[metric]) >= abs(difference) - 1e-12)  # allowing for rounding
        p_value = float(as_large + 1) / (RESAMPLES + 1)
        differences[metric] = Difference(difference, _middle_95(resampled[metric]), p_value)
    return differences


def _by_source(statistics: np.ndarray, sources: Sequence[str]) -> np.ndarray:
    names, source = np.unique(sources, return_inverse=True)
    totals = np.zeros((len(names), statistics.shape[1]))
    np.add.at(totals, source, statistics)
    return totals


def _bootstrap(totals: np.ndarray) -> dict[str, np.ndarray]:
    """The seed is fixed, so two systems get the same draws, which is what pairs them."""
    return scores(np.array([draw_counts @ totals for draw_counts in _draw_resamples(len(totals))]))


@lru_cache(maxsize=1)
def _draw_resamples(size: int) -> list[np.ndarray]:
    """For each resample, how often each of `size` sources is drawn. A count over 255 is too rare to occur."""
    random = np.random.default_rng(SEED)
    draws = (random.integers(size, size=size) for _ in range(RESAMPLES))
    return [np.bincount(draw, minlength=size).astype(np.uint8) for draw in draws]


def _minus(first: dict, second: dict) -> dict:
    return {metric: first[metric] - second[metric] for metric in first}


def _middle_95(values: np.ndarray) -> Interval:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)
