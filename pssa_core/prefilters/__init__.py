"""A prefilter takes normalised texts and scores each from 0 to 1. A half or more is a hit."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Prefilter(Protocol):
    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]: ...


def hits(prefilter: Prefilter, texts: Sequence[str]) -> NDArray[np.bool_]:
    return prefilter.scores(texts) >= 0.5
