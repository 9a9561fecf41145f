"""A prefilter takes normalised texts and scores each from 0 to 1. A half or more is a hit."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

THRESHOLD = 0.5  # the least score of a hit, and of a post that a model calls positive


class Prefilter(Protocol):
    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]: ...


class Match(NamedTuple):
    text: int  # its position among the texts
    entry: str  # the dictionary entry or the pattern
    start: int  # in characters
    end: int


class RuleFilter(Prefilter, Protocol):
    """This kind of prefilter can also say what it found in a text."""

    def matches(self, texts: Sequence[str]) -> list[Match]: ...


def hits(prefilter: Prefilter, texts: Sequence[str]) -> NDArray[np.bool_]:
    return prefilter.scores(texts) >= THRESHOLD
