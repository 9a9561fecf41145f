"""Estimate shares of the whole pool from samples, and choose the size of the evaluation sample."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

from pssa_core.stopping import ratio

_LOW_END, _HIGH_END = 0.025, 0.975  # of a 95% interval
_USEFUL_SAMPLE = 100  # posts


class Estimate(NamedTuple):
    value: float
    low: float  # of the 95% interval
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """Clip the estimate to the range in which the true value is certain to lie."""
        return Estimate(*(min(max(least, each), most) for each in self))


@dataclass(frozen=True)
class Share:
    """A share counts some labelled posts, and those of them that are in the rare class."""

    positives: int = 0
    labelled: int = 0

    @classmethod
    def total(cls, shares: Iterable["Share"]) -> "Share":
        return sum(shares, cls())

    def __add__(self, other: "Share") -> "Share":
        return Share(self.positives + other.positives, self.labelled + other.labelled)

    @property
    def ratio(self) -> float | None:
        return ratio(self.positives, self.labelled)


def evaluation_size(budget: int) -> int:
    """Return a tenth of the budget, as in the paper. A small project takes up to a quarter."""
    return max(budget // 10, min(_USEFUL_SAMPLE, budget // 4))


def labels_saved(found: Share, prevalence: Estimate, pool: int) -> Estimate:
    """Return how many more labels random picks would need to find as many, at most the whole pool."""

    def saved_at(rate: float) -> int:
        return round(min(pool, found.positives / rate)) - found.labelled

    return Estimate(saved_at(prevalence.value), saved_at(prevalence.high), saved_at(prevalence.low))


def sample_size_for(posts: int, wanted: int, rate: float | None = None) -> int:
    """Posts added later are sampled at the first sample's `rate`, but never cost more than it did.

    Half of the posts are always left for the blocks.
    """
    size = min(wanted, posts // 2)
    return size if rate is None else min(size, math.ceil(rate * posts))


def share(hits: ArrayLike, weights: ArrayLike) -> Estimate:
    """Return a weighted share with Clopper and Pearson's interval, on Kish's effective sample size.

    Unlike the normal approximation, it keeps its coverage when the sample has few positives or none.
    """
    weights = np.asarray(weights, float)
    value = float(np.average(np.asarray(hits), weights=weights))
    size = weights.sum() ** 2 / (weights**2).sum()
    positives = value * size
    negatives = (1 - value) * size
    low = betaincinv(positives, negatives + 1, _LOW_END) if value > 0 else 0
    high = betaincinv(positives + 1, negatives, _HIGH_END) if value < 1 else 1
    return Estimate(value, float(low), float(high))


def stratified_share(strata: Sequence[Share], sizes: Sequence[float]) -> Estimate:
    """Each stratum has a random sample of its own, and counts by its size."""
    hits = [np.arange(stratum.labelled) < stratum.positives for stratum in strata]
    weights = [size / stratum.labelled for stratum, size in zip(strata, sizes, strict=True)]
    return share(np.concatenate(hits), np.repeat(weights, list(map(len, hits))))


def pool_weights(blocks: Sequence[int], probabilities: Sequence[float]) -> NDArray[np.float64]:
    """Return how many posts of the pool each drawn post stands for (Des Raj's estimator).

    Each block is a sample of the posts left before it. With the earlier blocks, which are known whole, it
    describes the pool. These descriptions are averaged by the number of random picks that each rests on.
    """
    chance = np.asarray(probabilities, float)
    _, block_of_post = np.unique(blocks, return_inverse=True)
    random_picks = np.bincount(block_of_post, chance < 1)
    if not random_picks.any():
        return np.ones(len(chance))
    block_shares = random_picks / random_picks.sum()
    in_own_block = block_shares[block_of_post] / chance
    in_later_blocks = (1 - np.cumsum(block_shares))[block_of_post].clip(0)
    return np.asarray(in_own_block + in_later_blocks, np.float64)
