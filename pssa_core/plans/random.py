"""Random sampling, which the other plans are measured against."""

import numpy as np

from pssa_core.plans.budget import BudgetPlan
from pssa_core.plans.situation import Situation
from pssa_core.sampling import Draw, Quota, Stratum, pick_at_random


class RandomPlan(BudgetPlan):
    def sizes_to_come(self, blocks_drawn: int, posts_drawn: int) -> list[int]:
        """Return one block at most, since this plan learns nothing from the answers."""
        remaining = self.settings.budget - posts_drawn
        return [remaining] if remaining > 0 else []

    def draw(self, size: int, situation: Situation, generator: np.random.Generator) -> Draw:
        picks = pick_at_random(situation.left, size, Stratum.MISS, situation.pool.domains, generator)
        quota = Quota(available=int(situation.left.sum()), wanted=size, taken=len(picks))
        return Draw(picks, {Stratum.MISS: quota})
