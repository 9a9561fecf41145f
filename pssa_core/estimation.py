"""What samples say about the whole pool."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

from pssa_core.stopping import ratio


class Estimate(NamedTuple):
    value: float
    low: float  # of the 95% interval
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """For a value that is known for certain to lie between these."""
        return Estimate(*(min(max(least, each), most) for each in self))


@dataclass(frozen=True)
class Share:
    """Some labelled posts, and how many of them are in the rare class."""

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
    """A tenth, as in the paper. A small project takes up to a quarter, to come nearer to 100."""
    return max(budget // 10, min(100, budget // 4))


def labels_saved(found: Share, prevalence: Estimate, pool: int) -> Estimate:
    """The random labels that would find as many, at most the whole pool, less the labels that it took."""

    def saved_at(rate: float) -> int:
        return round(min(pool, found.positives / rate)) - found.labelled

    return Estimate(saved_at(prevalence.value), saved_at(prevalence.high), saved_at(prevalence.low))


def sample_size_for(posts: int, wanted: int, rate: float | None = None) -> int:
    """Posts added later are sampled at the first sample's `rate`, but never cost more than it did.

    Half of the posts are always left for the blocks.
    """
    return min(wanted, posts // 2, wanted if rate is None else math.ceil(rate * posts))


def share(hits: ArrayLike, weights: ArrayLike) -> Estimate:
    """A weighted share with Clopper and Pearson's interval, on Kish's effective sample size.

    Unlike the normal approximation, it keeps its coverage when the sample has few positives or none.
    """
    weights = np.asarray(weights, float)
    value = float(np.average(np.asarray(hits), weights=weights))
    size = weights.sum() ** 2 / (weights**2).sum()
    positives, negatives = value * size, (1 - value) * size
    low = betaincinv(positives, negatives + 1, 0.025) if value > 0 else 0
    high = betaincinv(positives + 1, negatives, 0.975) if value < 1 else 1
    return Estimate(value, float(low), float(high))


def stratified_share(strata: Sequence[Share], sizes: Sequence[float]) -> Estimate:
    """Each stratum has a random sample of its own, and counts by its size."""
    hits = [np.arange(stratum.labelled) < stratum.positives for stratum in strata]
    weights = [size / stratum.labelled for stratum, size in zip(strata, sizes, strict=True)]
    return share(np.concatenate(hits), np.repeat(weights, list(map(len, hits))))


def pool_weights(blocks: Sequence[int], probabilities: Sequence[float]) -> NDArray[np.float64]:
    """How many posts of the pool each drawn post stands for (Des Raj's estimator).

    Each block is a sample of the posts left before it. With the earlier blocks, which are known whole, it
    describes the pool. These descriptions are averaged by the number of random picks that each rests on.
    """
    chance = np.asarray(probabilities, float)
    _, order = np.unique(blocks, return_inverse=True)
    say = np.bincount(order, chance < 1)
    if not say.any():
        return np.ones(len(chance))
    shares = say / say.sum()
    return np.asarray(shares[order] / chance + (1 - np.cumsum(shares))[order].clip(0), np.float64)
