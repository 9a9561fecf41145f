"""Where the adaptive plan looks while it has too few positives to learn from."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from pssa_core.morphology import Analyzer
from pssa_core.plan import Filter, Stage
from pssa_core.prefilters.stage import StageFilter

SEED_WORDS = "seed_words"
_SEED_WEIGHT = 3  # The manager knows what they are looking for: half of the hits.


def cue_filters(
    analyzer: Analyzer, dictionary: Sequence[str], seed_words: Sequence[str], cues: Sequence[str]
) -> dict[str, StageFilter]:
    """Return a prefilter for each cue, and one for the seed words, by name."""
    filters = {cue.value: StageFilter(_stage_of(cue), dictionary, analyzer) for cue in map(Filter, cues)}
    if seed_words:
        # As patterns they match inflected, and as entries inside a longer word.
        stage = _stage_of(Filter.DICTIONARY, patterns=tuple(seed_words))
        filters[SEED_WORDS] = StageFilter(stage, seed_words, analyzer)
    return filters


def cue_scores(
    hits: Mapping[str, NDArray[np.bool_]], left: NDArray[np.bool_], generator: np.random.Generator
) -> NDArray[np.float64]:
    """Rank the pool so that the cues take turns to offer a random hit, and the other posts come last.

    That way a narrow cue is heard as well as a broad one.
    """
    scores = -generator.random(len(left))
    for name, own_hits in hits.items():
        offered = generator.permutation(np.flatnonzero(own_hits & left))
        weight = _SEED_WEIGHT if name == SEED_WORDS else 1
        turns = 1 + np.arange(len(offered))
        scores[offered] = np.maximum(scores[offered], weight / turns)
    return scores


def _stage_of(cue: Filter, patterns: tuple[str, ...] = ()) -> Stage:
    """Return a stage that only describes a prefilter. Nothing is drawn by it."""
    return Stage(size=0, hit_weight=1, miss_weight=0, filters=(cue,), patterns=patterns)
