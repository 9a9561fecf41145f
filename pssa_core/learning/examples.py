"""Labelled posts, as models take them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pssa_core.estimation import pool_weights


@dataclass(frozen=True)
class Example:
    text: str  # normalised
    labels: Collection[str]
    block: int = 0
    probability: float = 1  # with which it was drawn from the posts left


def having(examples: Sequence[Example], labels: Collection[str]) -> NDArray[np.bool_]:
    wanted = set(labels)
    return np.array([not wanted.isdisjoint(example.labels) for example in examples], bool)


def weights_of(examples: Sequence[Example]) -> NDArray[np.float64]:
    return pool_weights([each.block for each in examples], [each.probability for each in examples])
