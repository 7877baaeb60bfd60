"""Whether disagreement finds captions that were written for another picture."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pipeline.checks import RuleSettings
from pipeline.readers.captions import CaptionRow
from pipeline.risk.whole_file import check_rows
from pipeline.text.template import Phrases

SEEDS = range(20)  # the weights were chosen on seeds from 100 up


def photos_with_four_captions(data: Path) -> list[list[str]]:
    with (data / "japanese" / "references.jsonl").open(encoding="utf-8") as file:
        return [captions for line in file if len(captions := json.loads(line)["captions"]) >= 4]


def swap(photos: Sequence[Sequence[str]], seed: int) -> tuple[list[CaptionRow], set[int]]:
    """Every caption as an ACTION, with 5% taken from another photo; and the indexes of those."""
    rng = random.Random(seed)
    captions = [(photo, caption) for photo, own in enumerate(photos) for caption in own]
    swapped = set(rng.sample(range(len(captions)), round(0.05 * len(captions))))
    rows = []
    for index, (photo, caption) in enumerate(captions):
        if index in swapped:
            caption = rng.choice([text for other, text in captions if other != photo])
        rows.append(CaptionRow(f"row {index + 1}", str(photo), Phrases("屋外", "人", caption)))
    return rows, swapped


def share_in_top_tenth(scores: Sequence[float], swapped: set[int]) -> float:
    ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
    return len(swapped.intersection(ranked[: len(scores) // 10])) / len(swapped)


def share_of_swaps_found(data: Path) -> float:
    photos = photos_with_four_captions(data)
    return fmean(
        share_in_top_tenth([risk.disagreement for _, risk in check_rows(rows, RuleSettings())], swapped)
        for rows, swapped in (swap(photos, seed) for seed in SEEDS)
    )
