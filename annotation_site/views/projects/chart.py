"""Geometry of the ratio chart. x is in percent and y in pixels, so text keeps its size on a phone."""

import math
from dataclasses import dataclass
from itertools import pairwise

from annotation_site.queries.projects.progress import BlockProgress

_TOP, _BASE = 24, 224
_AXIS_PERCENT = 9
_COLUMN_PIXELS = 90
_MOST_CAPTIONED = 5


@dataclass(frozen=True)
class Column:
    number: int
    x: float
    bar_x: float
    bar_width: float
    row: BlockProgress | None  # None for a stage that is not drawn yet
    bar_y: float
    bar_height: float
    point_y: float | None
    numbered: bool


@dataclass(frozen=True)
class Chart:
    compact: bool  # too many blocks for a caption under each
    width: int
    grid: list[tuple[str, float]]
    target_y: float
    columns: list[Column]
    segments: list[tuple[Column, Column]]


def ratio_chart(blocks: list[BlockProgress], blocks_to_come: int, target: float) -> Chart:
    highest = max([target, *(row.own.ratio or 0 for row in blocks)])
    step = 0.02 if highest < 0.08 else 0.1 if highest < 0.4 else 0.2
    steps = min(math.floor(highest / step) + 1, round(1 / step))

    def y(share: float) -> float:
        return round(_BASE - (_BASE - _TOP) * share / (steps * step), 1)

    rows: list[BlockProgress | None] = [*blocks, *[None] * blocks_to_come]
    slot = (100 - _AXIS_PERCENT) / max(len(rows), 1)
    bar_width = round(min(0.6 * slot, 18), 2)
    columns = []
    for index, row in enumerate(rows):
        x = round(_AXIS_PERCENT + slot * (index + 0.5), 2)
        bar_y = y((row and row.own.ratio) or 0)
        point_y = y(row.cumulative.ratio) if row and row.cumulative.ratio is not None else None
        numbered = index % math.ceil(len(rows) / 8) == 0
        columns.append(
            Column(index + 1, x, x - bar_width / 2, bar_width, row, bar_y, _BASE - bar_y, point_y, numbered)
        )
    compact = len(rows) > _MOST_CAPTIONED
    return Chart(
        compact=compact,
        width=0 if compact else _COLUMN_PIXELS * len(rows),
        grid=[(f"{index * step:.0%}", y(index * step)) for index in range(steps + 1)],
        target_y=y(target),
        columns=columns,
        segments=list(pairwise(column for column in columns if column.point_y is not None)),
    )
