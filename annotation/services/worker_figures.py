"""How each worker works, and who stands out from the others."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from django.db.models import Avg, Count, Q

from annotation.models import Campaign, Status
from annotation.services.revisions import REVIEWED
from annotation.services.tallies import every_caption
from pipeline.text.template import FALLBACKS

# A measure that rests on fewer captions, or has fewer workers to compare, singles nobody out.
FEWEST_CAPTIONS = 20
FEWEST_WORKERS = 3

# Whether a worker's value stands out from the median worker's.
STANDS_OUT: dict[str, Callable[[float, float], bool]] = {
    "seconds": lambda own, usual: own < usual / 2,
    "corrected": lambda own, usual: own > usual + 0.1,
    "rejected": lambda own, usual: own > usual + 0.1,
    "fallback": lambda own, usual: own > usual + 0.25,
    "agreement": lambda own, usual: own < usual - 0.15,
}


@dataclass
class Measure:
    value: float | None
    captions: int  # that it rests on
    stands_out_from: float | None = None


@dataclass
class WorkerFigures:
    worker: int
    captions: int
    measures: dict[str, Measure] = field(default_factory=dict)

    @property
    def oddities(self) -> int:
        return sum(measure.stands_out_from is not None for measure in self.measures.values())


def worker_figures(campaign: Campaign) -> list[WorkerFigures]:
    """Outliers first, and then by volume."""
    captions = every_caption(campaign).exclude(worker=None)
    times: dict[Any, list[Any]] = defaultdict(list)
    for worker, seconds in captions.exclude(seconds=None).values_list("worker", "seconds").iterator(5000):
        times[worker].append(seconds)
    uses_fallback = Q(*((f"{slot}__in", words) for slot, words in FALLBACKS.items()), _connector=Q.OR)
    counts = captions.values_list("worker").annotate(
        written=Count("*"),
        reviewed=Count("pk", filter=REVIEWED),
        corrections=Count("pk", filter=Q(corrected=True)),
        rejections=Count("pk", filter=REVIEWED & Q(status=Status.REJECTED)),
        fallbacks=Count("pk", filter=uses_fallback),
        compared=Count("disagreement"),
        distance=Avg("disagreement"),
    )
    workers = [
        WorkerFigures(
            worker,
            written,
            {
                "seconds": Measure(median(times[worker]) if times[worker] else None, len(times[worker])),
                "corrected": _share(corrections, reviewed),
                "rejected": _share(rejections, reviewed),
                "fallback": _share(fallbacks, written),
                "agreement": Measure(1 - distance if compared else None, compared),
            },
        )
        for worker, written, reviewed, corrections, rejections, fallbacks, compared, distance in counts
    ]
    _mark_outliers(workers)
    return sorted(workers, key=lambda each: (-each.oddities, -each.captions, each.worker))


def _share(part: int, whole: int) -> Measure:
    return Measure(part / whole if whole else None, whole)


def _mark_outliers(workers: list[WorkerFigures]) -> None:
    for name, stands_out in STANDS_OUT.items():
        measures = [each.measures[name] for each in workers]
        sound = [(each, each.value or 0.0) for each in measures if each.captions >= FEWEST_CAPTIONS]
        if len(sound) >= FEWEST_WORKERS:
            usual = median(value for _, value in sound)
            for measure, value in sound:
                if stands_out(value, usual):
                    measure.stands_out_from = usual
