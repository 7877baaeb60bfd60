"""What reading a random sample says about the captions that nobody read."""

import random
from collections.abc import Sequence


def draw_sample(population: Sequence[int], size: int, rng: random.Random) -> list[int]:
    """A simple random sample without replacement, or all of a smaller population, in random order."""
    return rng.sample(population, min(size, len(population)))


def upper_bound(errors: int, sample_size: int, confidence: float = 0.95) -> float:
    """The exact one-sided (Clopper-Pearson) bound on the error rate.

    It holds only if the sample's size was fixed before any of it was read, and all of it was read.
    """
    if not 0 <= errors <= sample_size:
        raise ValueError(f"A sample of {sample_size} cannot hold {errors} errors.")
    if not 0 < confidence < 1:
        raise ValueError(f"The confidence must lie between 0 and 1, not {confidence}.")
    if errors == sample_size:
        return 1.0
    from scipy.special import betaincinv  # slow to import, and only an audit needs it

    return float(betaincinv(errors + 1, sample_size - errors, confidence))
