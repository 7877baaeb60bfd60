"""The cases that the rules are measured on, and the seeded split that keeps half of them aside."""

import csv
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from pipeline.text.template import Phrases, Slot

CASES = Path(__file__).parent / "cases"
SEED = 2020

# Rows of japanese/phrases.csv (the first after the header is 1) where a phrase holds another clause's
# subject or place. Listed before any rule existed.
WRONGLY_SPLIT = frozenset({
    6, 46, 85, 96, 97, 127, 130, 140, 168, 179, 232, 233, 240, 249, 293, 347, 358, 396,
    398, 411, 418, 427, 456, 470, 480, 502, 515, 521, 529, 534, 583, 592, 624, 626, 641,
})  # fmt: skip

Half = Literal["development", "held-out"]


class Case(NamedTuple):
    group: str  # form, guideline or ordinary
    kind: str
    slot: Slot
    phrase: str


def half[T](items: Sequence[T], which: Half) -> list[T]:
    development = set(random.Random(SEED).sample(range(len(items)), len(items) // 2))
    return [item for index, item in enumerate(items) if (index in development) == (which == "development")]


def model_written(name: str) -> list[Case]:
    with (CASES / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [Case(**row) for row in csv.DictReader(file)]  # type: ignore[arg-type]


def written_by_people(data: Path, which: Half) -> list[Phrases]:
    with (data / "japanese" / "phrases.csv").open(encoding="utf-8", newline="") as file:
        rows = [(number, Phrases(**row)) for number, row in enumerate(csv.DictReader(file), 1)]
    return [phrases for number, phrases in half(rows, which) if number not in WRONGLY_SPLIT]
