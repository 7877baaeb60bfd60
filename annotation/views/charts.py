"""Charts, laid out here and drawn by templates/parts/bar_chart.html."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

# The plot area, inside a picture of 400 by 170.
LEFT, WIDTH, BOTTOM, HEIGHT = 46, 346, 148, 130


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    label: str
    value: int


class Mark(NamedTuple):
    position: float
    label: str


class Dot(NamedTuple):
    x: float
    y: float
    label: str
    stands_out: bool


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: list[Bar]
    columns: list[Mark]
    levels: list[Mark]
    markers: list[Mark]


@dataclass(frozen=True)
class DotChart:
    title: str
    dots: list[Dot]
    columns: list[Mark]
    levels: list[Mark]


def bar_chart(title: str, values: Sequence[tuple[str, int]], markers: Sequence[Mark] = ()) -> BarChart:
    """One bar for each label and value. A marker is a vertical line at a position counted in bars."""
    step = _round_up(max((value for _, value in values), default=0) / 3)
    top = step * 3
    pitch = WIDTH / max(len(values), 1)
    longest_label = max((len(label) for label, _ in values), default=1)
    label_every = _round_up((longest_label * 7 + 16) / pitch)

    def centre(position: float) -> float:
        return round(LEFT + (position + 0.5) * pitch, 1)

    def level(value: float) -> float:
        return round(BOTTOM - HEIGHT * value / top, 1)

    width = round(min(pitch * 0.8, 28), 1)
    return BarChart(
        title,
        bars=[
            Bar(
                round(centre(n) - width / 2, 1),
                level(value),
                width,
                round(BOTTOM - level(value), 1),
                label,
                value,
            )
            for n, (label, value) in enumerate(values)
            if value
        ],
        columns=[Mark(centre(n), values[n][0]) for n in range(0, len(values), label_every)],
        levels=[Mark(level(value), f"{value:,}") for value in range(0, top + 1, step)],
        markers=[Mark(centre(position), label) for position, label in markers],
    )


def dot_chart(title: str, dots: Sequence[Dot]) -> DotChart:
    """Seconds across, doubling at each mark so that a slow worker squeezes nobody, and a share upwards."""
    doublings = [math.log2(max(dot.x, 1)) for dot in dots]
    first, last = math.floor(min(doublings)), math.floor(max(doublings)) + 1

    def across(doubling: float) -> float:
        return round(LEFT + 8 + (WIDTH - 16) * (doubling - first) / (last - first), 1)

    def level(share: float) -> float:
        return round(BOTTOM - HEIGHT * share, 1)

    return DotChart(
        title,
        dots=[dot._replace(x=across(x), y=level(dot.y)) for dot, x in zip(dots, doublings, strict=True)],
        columns=[Mark(across(doubling), f"{2**doubling:,}") for doubling in range(first, last + 1)],
        levels=[Mark(level(quarter / 4), f"{quarter / 4:.0%}") for quarter in range(5)],
    )


def _round_up(number: float) -> int:
    """To 1, 2 or 5 times a power of ten."""
    power = 10 ** int(math.log10(max(number, 1)))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= number)
