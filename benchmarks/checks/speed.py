"""Processor time for the checks and the risk score, on generated captions of the paper's size."""

import random
import time
from collections.abc import Iterator
from statistics import median, quantiles

from benchmarks.phrases import generate_captions
from pipeline.checks import check
from pipeline.risk import Evidence, WordWeights, assess
from pipeline.text.normalise import normalise_phrases
from pipeline.text.template import Phrases

CLIPS = 79_822
PER_CLIP = 5


def _unseen_caption_times(captions: list[Phrases]) -> list[float]:
    """Numbered, so that no phrase is in the cache."""
    times = []
    for number, (place, person, action) in enumerate(captions):
        typed = Phrases(f"{place}{number}", f"{person}{number}", f"{number}回{action}")
        start = time.perf_counter()
        check(normalise_phrases(typed))
        times.append(time.perf_counter() - start)
    return times


def timings() -> Iterator[str]:
    captions = [phrases for _, phrases in generate_captions(CLIPS, PER_CLIP)]
    distinct = len({phrase for phrases in captions for phrase in phrases})

    start = time.process_time()
    for phrases in captions:
        check(normalise_phrases(phrases))
    seconds = time.process_time() - start
    yield f"check {len(captions):,} captions ({distinct:,} distinct phrases): {seconds:.1f} s"

    times = _unseen_caption_times(captions[:10_000])
    usual, slow = median(times) * 1000, quantiles(times, n=100)[-1] * 1000
    yield f"check one new caption: median {usual:.2f} ms, 99th percentile {slow:.2f} ms"

    start = time.process_time()
    weights = WordWeights.fit(random.Random(0).sample(captions, 20_000))
    yield f"fit word weights on 20,000 captions: {time.process_time() - start:.1f} s"

    start = time.process_time()
    for first in range(0, len(captions), PER_CLIP):
        assess([Evidence(phrases) for phrases in captions[first : first + PER_CLIP]], weights)
    yield f"score the risk of {CLIPS:,} clips: {time.process_time() - start:.1f} s"
