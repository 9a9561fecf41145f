"""The geometry of a model's line plots, and of the bars of opinions over time. Templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

# These are the edges of a line plot, in the units of `parts/plot.html`.
_LEFT = 36
_RIGHT = 296
_TOP = 10
_BASE = 190
_Y_TICKS = (0.0, 0.25, 0.5, 0.75, 1.0)

_TALLEST_BAR_PIXELS = 140
_BAR_MARGIN = 0.1  # This share of a bar's slot stays empty on each side.


class Mark(NamedTuple):
    """A mark is a point, with the ends of the interval around its y."""

    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class LinePlot:
    line: str  # SVG points
    marks: list[Mark]
    x_ticks: list[tuple[str, float]]
    y_ticks: list[tuple[str, float]]


@dataclass(frozen=True)
class Bar:
    day: date
    count: int
    x: str
    width: str
    y: int
    height: int


def line_plot(line: Sequence[Sequence[float]], marks: Sequence[Mark], widest: int = 1) -> LinePlot:
    """Place a line and its marks on a plot whose y runs from 0 to 1, and whose x from 0 to `widest`."""

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * value / widest, 1)

    def y(value: float) -> float:
        return round(_BASE - (_BASE - _TOP) * value, 1)

    middle = widest // 2 if widest > 1 else 0.5
    return LinePlot(
        line=" ".join(f"{x(across)},{y(up)}" for across, up in line),
        marks=[Mark(x(mark.x), y(mark.y), y(mark.low), y(mark.high)) for mark in marks],
        x_ticks=[(f"{tick:,g}", x(tick)) for tick in (0, middle, widest)],
        y_ticks=[(f"{tick:g}", y(tick)) for tick in _Y_TICKS],
    )


def bars(counts: Sequence[tuple[date, int]]) -> list[Bar]:
    if not counts:
        return []
    slot = 1 / len(counts)
    width = slot * (1 - 2 * _BAR_MARGIN)
    highest = max(count for _day, count in counts) or 1
    placed = []
    for index, (day, count) in enumerate(counts):
        x = slot * (index + _BAR_MARGIN)
        height = math.ceil(_TALLEST_BAR_PIXELS * count / highest)  # Even one opinion must be seen.
        placed.append(Bar(day, count, f"{x:.2%}", f"{width:.2%}", _TALLEST_BAR_PIXELS - height, height))
    return placed
