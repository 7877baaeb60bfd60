"""Learning curves as coordinates, which the page draws in SVG."""

import math
from dataclasses import dataclass
from typing import Any

WIDTH, HEIGHT = 200, 120  # of the area inside the axes

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    modality: str
    measure: str
    points: list[Point]
    kept: Point  # the epoch whose weights were scored


@dataclass(frozen=True)
class Chart:
    lines: list[Line]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def chart(models: list[dict[str, Any]], measures: list[str]) -> Chart | None:
    """One task's models. Without a dev split, some measures were never taken."""
    measures = [measure for measure in measures if models[0]["kept"][measure] is not None]
    if not measures:
        return None
    epochs = max(model["settings"]["epochs"] for model in models)
    highest = max(point[measure] for model in models for point in model["curve"] for measure in measures)
    step = _round_step(highest or 1)
    top = step * math.ceil((highest or 1) / step)

    def place(point: dict[str, Any], measure: str) -> Point:
        return round(WIDTH * point["epoch"] / epochs, 1), round(HEIGHT * (1 - point[measure] / top), 1)

    lines = [
        Line(
            m["modality"], measure, [place(point, measure) for point in m["curve"]], place(m["kept"], measure)
        )
        for m in reversed(models)  # so that I+M is drawn on top
        for measure in measures
    ]
    x_ticks = [
        (WIDTH * epoch / epochs, str(epoch)) for epoch in range(0, epochs + 1, math.ceil(_round_step(epochs)))
    ]
    y_ticks = [(HEIGHT * (1 - n * step / top), f"{n * step:g}") for n in range(round(top / step) + 1)]
    return Chart(lines, x_ticks, y_ticks)


def _round_step(span: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that covers the span in five steps."""
    unit = 10.0 ** math.floor(math.log10(span / 5))
    return next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= span)
