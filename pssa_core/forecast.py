"""The ratio at the end of a plan, from many imagined ways in which the rest could go.

A prefilter's strength is what it adds to the log odds of the rare class among the posts that are left.
Each find lowers those odds. It also weakens the prefilter, because the easy posts are found first.
`benchmarks/forecast.py` checks the result against simulated projects.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from pssa_core.adaptive.sampler import RANDOM_SHARE
from pssa_core.estimation import Estimate, Share

FEWEST_LABELS = 50
_RUNS = 1000
_STEPS = 12  # into which the rest of an adaptive plan is cut
_RECENT_POSTS = 100
# The share of the runs that must reach the target. Stages cannot steer towards it, so they need more.
_LIKELY_IF_ADAPTIVE = 0.9
_LIKELY_BY_STAGES = 0.975
_FEWEST_OF_A_STAGE = 20  # labels, from which a stage's own ratio says more than the earlier stages do
# These describe how prefilters behaved in simulated projects.
_MOST_WEAKENING = 1.2  # A prefilter's strength falls as this power, at most, of the rare posts left.
_LEARNING = (0.3, 0.45)  # the mean and deviation of what it gains while the labels grow by a factor of e
_IN_HAND = (0.55, 0.3)  # the same of the finds above the target, over the root of the posts to come
_STAGE_STRENGTH = (-0.3, 1.5)  # the range of a later stage's strength, as a multiple of the recent one
_STAGE_DEVIATION = 0.25  # on top of that
_FEWEST_RARE_POSTS = (1.05, 1.5)  # the range of the least that the pool holds, as a multiple of those found
_SPARE_FINDS = (0, 0.5)  # the range of what spare labels find, from random posts (0) to the best ones (1)

_MEDIAN_AND_INTERVAL = (0.5, 0.025, 0.975)
_JEFFREYS_PRIOR = 0.5
_NEARLY_NONE = 1e-9  # A share of none or of all has no finite log odds.

Runs = NDArray[np.float64]


class Forecast(NamedTuple):
    ratio: Estimate
    reachable: str  # likely, possible or unlikely


@dataclass(frozen=True)
class Standing:
    """Where a project is in its plan."""

    blocks: Sequence[Share]  # the labelled posts of each block so far
    hits: Sequence[Share]  # those among them that the prefilter chose
    open_posts: int  # drawn, and not labelled yet
    sizes_to_come: Sequence[int]
    pool: int  # the posts that the blocks are drawn from, those drawn included
    prevalence: tuple[float, float]  # the least and the most that it can well be
    target: float
    adaptive: bool  # whether the plan steers towards the target

    @property
    def posts_to_come(self) -> int:
        return self.open_posts + sum(self.sizes_to_come)


def forecast(standing: Standing) -> Forecast | None:
    """Return None while it is too early, and when nothing is left to label."""
    so_far = Share.total(standing.blocks)
    if so_far.labelled < FEWEST_LABELS or not standing.posts_to_come:
        return None
    runs = _Runs(standing, so_far)
    ratios = runs.finish_adaptively() if standing.adaptive else runs.finish_by_stages()
    ratio = Estimate(*np.quantile(ratios, _MEDIAN_AND_INTERVAL).tolist())
    if ratio.high < standing.target:
        return Forecast(ratio, "unlikely")
    enough = _LIKELY_IF_ADAPTIVE if standing.adaptive else _LIKELY_BY_STAGES
    return Forecast(ratio, "likely" if np.mean(ratios >= standing.target) >= enough else "possible")


class _Runs:
    """Each array has a value for each imagined run."""

    def __init__(self, standing: Standing, so_far: Share) -> None:
        self._standing = standing
        self._random = np.random.default_rng(0)  # The same counts always give the same forecast.
        self._found = np.full(_RUNS, float(so_far.positives))
        self._labelled = so_far.labelled
        # The prevalence's square root is about normal, and its range spans four standard deviations.
        low, high = np.sqrt(standing.prevalence)
        prevalence = self._normal((low + high) / 2, (high - low) / 4) ** 2
        # Some rare posts are always left, however few the sample had.
        fewest = self._found * self._uniform(*_FEWEST_RARE_POSTS)
        most = self._found + standing.pool - so_far.labelled
        self._rare_posts = np.maximum(prevalence * standing.pool, fewest).clip(max=most)

    def finish_adaptively(self) -> Runs:
        to_come = self._standing.posts_to_come
        at_random = self._found + self._share_left() * to_come
        self._label_the_best(to_come)
        # The plan draws no more hits than the target needs. Its other posts are no poorer than random ones.
        steered = self._standing.target * self._labelled + self._normal(*_IN_HAND) * np.sqrt(to_come)
        fewest = at_random + (self._found - at_random) * self._uniform(*_SPARE_FINDS)
        return np.asarray(np.minimum(self._found, np.maximum(steered, fewest)) / self._labelled)

    def finish_by_stages(self) -> Runs:
        """Return the final ratios. A run ends with the first block after which the target is reached."""
        standing = self._standing
        strength, _ = self._recent_strength(standing.blocks)
        ratios = np.zeros(_RUNS)
        begun = [standing.blocks[-1], *(Share() for _ in standing.sizes_to_come)]
        for so_far, size in zip(begun, [standing.open_posts, *standing.sizes_to_come], strict=True):
            if so_far.labelled >= _FEWEST_OF_A_STAGE:
                self._label(size, self._true_share(so_far))
            else:
                own = strength * self._uniform(*_STAGE_STRENGTH) + self._normal(0, _STAGE_DEVIATION)
                self._label(size, self._chance(own))
            ratios = np.where(ratios >= standing.target, ratios, self._found / self._labelled)
        return ratios

    def _label_the_best(self, posts: int) -> None:
        strength, rare_left_then = self._recent_strength(self._standing.hits)
        weakening = self._uniform(0, _MOST_WEAKENING)
        learning = self._normal(*_LEARNING)
        labelled_then = self._labelled
        for size in np.diff(np.linspace(0, posts, _STEPS + 1).round().astype(int)).tolist():
            learned = learning * np.sqrt(np.log((self._labelled + size / 2) / labelled_then))
            rare_left = (self._rare_posts - self._found) / rare_left_then
            of_hits = self._chance((strength + learned) * rare_left**weakening)
            self._label(size, (1 - RANDOM_SHARE) * of_hits + RANDOM_SHARE * self._share_left())

    def _recent_strength(self, shares: Sequence[Share]) -> tuple[Runs, Runs]:
        """Return the prefilter's strength in the last blocks, and the rare posts left halfway through."""
        recent = Share()
        for share in reversed(shares):
            if recent.labelled < _RECENT_POSTS:
                recent += share
        rare_left = np.maximum(self._rare_posts - self._found + recent.positives / 2, 0.5)
        posts_left = self._standing.pool - self._labelled + recent.labelled / 2
        return _log_odds(self._true_share(recent)) - _log_odds(rare_left / posts_left), rare_left

    def _true_share(self, seen: Share) -> Runs:
        negatives = seen.labelled - seen.positives
        return self._random.beta(seen.positives + _JEFFREYS_PRIOR, negatives + _JEFFREYS_PRIOR, _RUNS)

    def _share_left(self) -> Runs:
        posts_left = max(1, self._standing.pool - self._labelled)
        return np.asarray((self._rare_posts - self._found) / posts_left).clip(0, 1)

    def _chance(self, strength: Runs) -> Runs:
        return np.asarray(expit(_log_odds(self._share_left()) + strength))

    def _label(self, size: int, chance: Runs) -> None:
        self._found = np.minimum(self._found + self._random.binomial(size, chance), self._rare_posts)
        self._labelled += size

    def _normal(self, mean: float, deviation: float) -> Runs:
        return self._random.normal(mean, deviation, _RUNS)

    def _uniform(self, low: float, high: float) -> Runs:
        return self._random.uniform(low, high, _RUNS)


def _log_odds(shares: Runs) -> Runs:
    return np.asarray(logit(shares.clip(_NEARLY_NONE, 1 - _NEARLY_NONE)))
