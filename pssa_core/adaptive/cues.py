"""Where the adaptive plan looks while it has too few positives to learn from."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pssa_core.plan import Filter, Stage
from pssa_core.pool import Pool
from pssa_core.prefilters.stage import StageFilter, hits_of_each

SEED_WORDS = "seed_words"
_SEED_WEIGHT = 3  # The manager knows what they are looking for: half of the hits.


def cue_filters(
    pool: Pool, dictionary: Sequence[str], seed_words: Sequence[str], cues: Sequence[str]
) -> dict[str, StageFilter]:
    filters = {
        name.value: StageFilter(Stage(0, 1, 0, filters=(name,)), dictionary, pool.analyzer)
        for name in map(Filter, cues)
    }
    if seed_words:
        # As patterns they match inflected, and as entries inside a longer word.
        filters[SEED_WORDS] = StageFilter(
            Stage(0, 1, 0, patterns=tuple(seed_words)), seed_words, pool.analyzer
        )
    return filters


def cue_scores(
    pool: Pool, filters: dict[str, StageFilter], left: NDArray[np.bool_], generator: np.random.Generator
) -> NDArray[np.float64]:
    """The filters take turns to offer a random hit, so that a narrow one is heard as well as a broad one."""
    hits = pool.map(partial(hits_of_each, list(filters.values())))
    scores = -generator.random(len(pool))
    for name, column in zip(filters, hits.T, strict=True):
        offered = generator.permutation(np.flatnonzero(column & left))
        weight = _SEED_WEIGHT if name == SEED_WORDS else 1
        scores[offered] = np.maximum(scores[offered], weight / (1 + np.arange(len(offered))))
    return scores
