"""How much of the remaining budget the target does not need."""

import math

import numpy as np
from numpy.typing import NDArray

from pssa_core.estimation import Share

_DEVIATIONS_IN_HAND = 2  # Falling short of the target is worse than overshooting it.
_MOST_DEVIATION_OF_A_LABEL = 0.5  # that of a post which is as likely to be rare as not


def spare_share(
    chances: NDArray[np.float64], chance_on_boundary: float, so_far: Share, budget: int, target: float
) -> float:
    """Return the share of the remaining labels that need not go to the best posts.

    `chances` are those of the posts left. This looks to the end of the budget, because the best posts run
    out on the way there.
    """
    remaining = max(1, min(budget - so_far.labelled, len(chances)))
    best = np.sort(chances)[::-1][:remaining]
    # Spare labels go half to the boundary and half to random posts, so they find some too.
    chance_of_spare = (chance_on_boundary + chances.mean()) / 2
    # These are the finds to expect if none, one, two and so on of the remaining labels go to the best posts.
    expected = np.cumsum([0, *best]) + chance_of_spare * np.arange(remaining, -1, -1)

    in_hand = _DEVIATIONS_IN_HAND * _MOST_DEVIATION_OF_A_LABEL * math.sqrt(remaining)
    needed = target * (so_far.labelled + remaining) - so_far.positives + in_hand
    enough = np.flatnonzero(expected >= needed)
    if not len(enough):
        return 0.0
    return float(1 - enough[0] / remaining)
