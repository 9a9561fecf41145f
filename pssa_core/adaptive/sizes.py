"""Adaptive blocks start small, while each answer changes the model most, and grow from there."""

from collections.abc import Sequence

SMALLEST, LARGEST = 20, 1000


def block_sizes(budget: int, labelled: int = 0, fixed: Sequence[int] = ()) -> list[int]:
    """The blocks that take `labelled` posts up to the budget. The first ones' sizes can be `fixed`."""
    sizes: list[int] = []
    while (left := budget - labelled) > 0:
        if len(sizes) < len(fixed):
            size = min(fixed[len(sizes)], left)
        elif left < 1.5 * (size := int(max(SMALLEST, min(0.15 * labelled, 0.03 * budget, LARGEST)))):
            size = left
        sizes.append(size)
        labelled += size
    return sizes
