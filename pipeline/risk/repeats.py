"""A worker who gives the same answer for clip after clip."""

from collections.abc import Sequence

from pipeline.text.template import Phrases

REPEAT_WINDOW = 20


def count_repeats(captions: Sequence[Phrases]) -> list[int]:
    """For each of one worker's captions in time order, how many of those just before it are the same."""
    return [captions[max(0, at - REPEAT_WINDOW) : at].count(caption) for at, caption in enumerate(captions)]
