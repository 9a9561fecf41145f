"""One turn of any plan: the evaluation sample that is due, and then the next block.

The site, the preview, the simulator and the experiments all draw through `draw_next`.
"""

from dataclasses import dataclass

import numpy as np

from pssa_core.estimation import sample_size_for
from pssa_core.plans.base import Plan
from pssa_core.plans.situation import Situation
from pssa_core.sampling import Draw, Pick, Stratum, block_seed, pick_at_random
from pssa_core.stopping import Decision

# Without stages, the sample is labelled within the first third of the work that is left.
_PARTS_OF_THE_WORK = 3


@dataclass(frozen=True)
class DrawnBlock:
    number: int
    seed: int
    draw: Draw
    sample: list[Pick]  # of the evaluation sample, which is drawn with a block but is no part of it
    sample_turns: list[int]  # for each of those, how many block posts are served before it


def draw_next(plan: Plan, situation: Situation) -> DrawnBlock | Decision:
    """Draw the next block, and note it in the situation. If there can be none, return the reason."""
    sizes = plan.sizes_to_come(situation.blocks_drawn, situation.posts_drawn)
    if not sizes:
        return plan.used_up
    number = situation.blocks_drawn + 1
    seed = block_seed(plan.settings.seed, number)
    generator = np.random.default_rng(seed)

    sample = _take_sample(situation, plan.settings.evaluation_size, generator)
    if not situation.left.any():
        return Decision.POOL_EMPTY
    draw = plan.draw(sizes[0], situation, generator)
    _take_block(situation, draw.picks)

    # Annotators who wait for a block to close can work ahead on the sample.
    spread_over = len(draw.picks)
    if not plan.has_stages:
        spread_over = max(spread_over, sum(sizes) // _PARTS_OF_THE_WORK)
    sample_turns = generator.integers(spread_over, size=len(sample)).tolist()
    return DrawnBlock(number, seed, draw, sample, sample_turns)


def _take_sample(situation: Situation, wanted: int, generator: np.random.Generator) -> list[Pick]:
    """Take a uniform sample of the posts that have come in since the last draw."""
    size = sample_size_for(int(situation.unsampled.sum()), wanted, situation.sample_rate)
    sample = pick_at_random(situation.unsampled, size, Stratum.EVALUATION, situation.pool.domains, generator)
    situation.left[[pick.position for pick in sample]] = False
    situation.unsampled[:] = False
    return sample


def _take_block(situation: Situation, picks: list[Pick]) -> None:
    positions = [pick.position for pick in picks]
    situation.left[positions] = False
    situation.in_blocks[positions] = True
    situation.blocks_drawn += 1
    situation.posts_drawn += len(picks)
