"""Geometry of the models' small plots."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

_LEFT, _RIGHT, _TOP, _BASE = 36, 296, 10, 190
_BAR_PIXELS = 140


@dataclass(frozen=True)
class LinePlot:
    line: str  # SVG points
    marks: list[tuple[float, float, float, float]]  # x, y, and the ends of the interval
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


def line_plot(line: Sequence[Sequence[float]], marks: Sequence[Sequence[float]], widest: int = 1) -> LinePlot:
    """y runs from 0 to 1, and x from 0 to `widest`."""

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * value / widest, 1)

    def y(value: float) -> float:
        return round(_BASE - (_BASE - _TOP) * value, 1)

    return LinePlot(
        " ".join(f"{x(across)},{y(up)}" for across, up in line),
        [(x(across), y(up), y(low), y(high)) for across, up, low, high in marks],
        [(f"{tick:,g}", x(tick)) for tick in (0, widest // 2 or 0.5, widest)],
        [(f"{tick / 4:g}", y(tick / 4)) for tick in range(5)],
    )


def bars(counts: Sequence[tuple[date, int]]) -> list[Bar]:
    slot, most = 1 / max(len(counts), 1), max([1, *(count for _, count in counts)])
    heights = (-(-_BAR_PIXELS * count // most) for _, count in counts)
    return [
        Bar(day, count, f"{slot * (index + 0.1):.2%}", f"{slot * 0.8:.2%}", _BAR_PIXELS - height, height)
        for index, ((day, count), height) in enumerate(zip(counts, heights, strict=True))
    ]
