"""The adaptive plan, whose prefilter is a model that is trained again after each block."""

import numpy as np

from pssa_core.adaptive.sampler import AdaptiveSampler
from pssa_core.plans.budget import BudgetPlan
from pssa_core.plans.situation import Situation
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Draw


class AdaptivePlan(BudgetPlan):
    steers = True

    def draw(self, size: int, situation: Situation, generator: np.random.Generator) -> Draw:
        return AdaptiveSampler(self.settings, situation, generator).draw(size)

    def prefilters(self, situation: Situation) -> dict[str, StageFilter]:
        return situation.cue_filters
