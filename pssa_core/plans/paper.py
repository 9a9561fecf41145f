"""The plan of Nozaki and Sakurai (2020): each stage draws one block, until the target is reached."""

import numpy as np

from pssa_core.plans.base import Plan, Tally
from pssa_core.plans.situation import Situation
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Draw, draw_stage
from pssa_core.stopping import Decision, stopping_check


class PaperPlan(Plan):
    has_stages = True
    used_up = Decision.STAGES_USED_UP

    def sizes_to_come(self, blocks_drawn: int, posts_drawn: int) -> list[int]:
        return [stage.size for stage in self.settings.stages[blocks_drawn:]]

    def draw(self, size: int, situation: Situation, generator: np.random.Generator) -> Draw:
        index = situation.blocks_drawn
        stage = self.settings.stages[index]
        [hits] = situation.hits([situation.stage_filter(index)])
        return draw_stage(hits, situation.pool.domains, situation.left, stage, generator)

    def decide(self, tally: Tally) -> Decision:
        return stopping_check(
            tally.positives,
            tally.labelled,
            target=self.settings.target,
            stages_left=len(self.settings.stages) - tally.blocks,
            posts_left=tally.posts_left,
        )

    def prefilters(self, situation: Situation) -> dict[str, StageFilter]:
        """Return each stage's prefilter, by the stage's number."""
        return {str(index + 1): situation.stage_filter(index) for index in range(len(self.settings.stages))}
