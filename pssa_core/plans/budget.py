"""The sizes and the stopping check of a plan that goes on until its budget is labelled."""

from collections.abc import Sequence

from pssa_core.plans.base import Plan, Tally
from pssa_core.stopping import Decision, budget_stopping_check

# Blocks start small, while each answer changes a model most, and grow from there.
_SMALLEST_BLOCK = 20
_LARGEST_BLOCK = 1000
_GROWTH = 0.15  # the largest size, as a share of the posts drawn so far
_SHARE_OF_BUDGET = 0.03  # the largest size, so that even a small project learns many times
_LAST_BLOCK_STRETCH = 1.5  # The last block takes in a remainder of under half a block.


class BudgetPlan(Plan):
    """A subclass needs only to `draw`."""

    used_up = Decision.BUDGET_SPENT

    def sizes_to_come(self, blocks_drawn: int, posts_drawn: int) -> list[int]:
        return block_sizes(self.settings.budget, posts_drawn, self.settings.first_sizes[blocks_drawn:])

    def decide(self, tally: Tally) -> Decision:
        # A reopened post will be labelled again, so no other takes its place.
        budget = self.settings.budget - tally.reopened
        return budget_stopping_check(
            tally.positives,
            tally.labelled,
            target=self.settings.target,
            budget=budget,
            posts_left=tally.posts_left,
        )


def block_sizes(budget: int, drawn: int = 0, fixed: Sequence[int] = ()) -> list[int]:
    """Return the sizes of the blocks that take `drawn` posts up to the budget. The first can be `fixed`."""
    sizes: list[int] = []
    while drawn < budget:
        is_fixed = len(sizes) < len(fixed)
        size = min(fixed[len(sizes)], budget - drawn) if is_fixed else _grown_size(budget, drawn)
        sizes.append(size)
        drawn += size
    return sizes


def _grown_size(budget: int, drawn: int) -> int:
    largest = min(_GROWTH * drawn, _SHARE_OF_BUDGET * budget, _LARGEST_BLOCK)
    size = int(max(_SMALLEST_BLOCK, largest))
    remaining = budget - drawn
    return remaining if remaining < _LAST_BLOCK_STRETCH * size else size
