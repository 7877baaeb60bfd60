"""Two ways of doing one job, timed in turns."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Comparison:
    job: str
    plain_seconds: float
    our_seconds: float
    agreement: str

    def __str__(self) -> str:
        times = f"plain {self.plain_seconds:.2f} s, ours {self.our_seconds:.2f} s"
        return f"{self.job}: {times}, {self.plain_seconds / self.our_seconds:.1f}× ({self.agreement})"


def compare(
    job: str,
    plain: Callable[[], Any],
    ours: Callable[[], Any],
    agreement: Callable[[Any, Any], str],
    turns: int = 2,
) -> Comparison:
    """The best time of each, which leaves out warming up."""
    best, results = [float("inf")] * 2, [None] * 2
    for _ in range(turns):
        for side, work in enumerate((plain, ours)):
            start = time.perf_counter()
            results[side] = work()
            best[side] = min(best[side], time.perf_counter() - start)
    return Comparison(job, best[0], best[1], agreement(*results))
