"""The geometry of the dashboard's chart of the opinion ratio.

x is in percent and y in pixels, so that text keeps its size on a phone.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from annotation_site.queries.projects.progress import BlockProgress

_TOP = 24
_BASE = 224
_AXIS_PERCENT = 9  # The labels of the y axis take this much on the left.
_COLUMN_PIXELS = 90  # A caption needs this width.
_BAR_SHARE_OF_COLUMN = 0.6
_WIDEST_BAR_PERCENT = 18
_MOST_CAPTIONED = 5  # More columns get only a number.
_MOST_NUMBERED = 8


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


@dataclass(frozen=True)
class _Axis:
    """The y axis runs from 0 in a whole number of equal steps."""

    step: float
    steps: int

    @classmethod
    def up_to(cls, highest: float) -> "_Axis":
        if highest < 0.08:
            step = 0.02
        elif highest < 0.4:
            step = 0.1
        else:
            step = 0.2
        steps_to_pass_highest = math.floor(highest / step) + 1
        steps_to_whole = round(1 / step)
        return cls(step, min(steps_to_pass_highest, steps_to_whole))

    def y(self, ratio: float) -> float:
        return round(_BASE - (_BASE - _TOP) * ratio / (self.steps * self.step), 1)

    def grid(self) -> list[tuple[str, float]]:
        ratios = [index * self.step for index in range(self.steps + 1)]
        return [(f"{ratio:.0%}", self.y(ratio)) for ratio in ratios]


def ratio_chart(blocks: list[BlockProgress], blocks_to_come: int, target: float) -> Chart:
    ratios = [row.own.ratio or 0 for row in blocks]
    axis = _Axis.up_to(max([target, *ratios]))
    rows: list[BlockProgress | None] = [*blocks]
    rows += [None] * blocks_to_come
    columns = [_column(row, index, len(rows), axis) for index, row in enumerate(rows)]
    with_points = [column for column in columns if column.point_y is not None]
    compact = len(rows) > _MOST_CAPTIONED
    return Chart(
        compact=compact,
        width=0 if compact else _COLUMN_PIXELS * len(rows),
        grid=axis.grid(),
        target_y=axis.y(target),
        columns=columns,
        segments=list(pairwise(with_points)),
    )


def _column(row: BlockProgress | None, index: int, column_count: int, axis: _Axis) -> Column:
    """The bar is the block's own ratio, and the point is the ratio of all blocks up to it."""
    width = (100 - _AXIS_PERCENT) / column_count
    x = round(_AXIS_PERCENT + width * (index + 0.5), 2)
    bar_width = round(min(_BAR_SHARE_OF_COLUMN * width, _WIDEST_BAR_PERCENT), 2)
    own_ratio = row.own.ratio if row else None
    cumulative_ratio = row.cumulative.ratio if row else None
    bar_y = axis.y(own_ratio or 0)
    numbered_every = math.ceil(column_count / _MOST_NUMBERED)
    return Column(
        number=index + 1,
        x=x,
        bar_x=x - bar_width / 2,
        bar_width=bar_width,
        row=row,
        bar_y=bar_y,
        bar_height=_BASE - bar_y,
        point_y=None if cumulative_ratio is None else axis.y(cumulative_ratio),
        numbered=index % numbered_every == 0,
    )
