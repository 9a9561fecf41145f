"""The posts, labels and prefilters that a plan may use when it draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from pssa_core.adaptive.cues import cue_filters
from pssa_core.learning.examples import Example
from pssa_core.learning.linear import Background, enough_of
from pssa_core.learning.training import Extra
from pssa_core.pool import Pool
from pssa_core.prefilters.stage import StageFilter, hits_of_each

Marks = NDArray[np.bool_]  # one for each post of the pool


@dataclass(kw_only=True)
class Situation:
    """The site reads it from its tables for each draw. A simulation keeps one from block to block."""

    pool: Pool
    left: Marks  # the posts that a block can draw
    in_blocks: Marks
    unsampled: Marks  # the posts that have come in since the last draw
    sample_rate: float | None = None  # of the first evaluation sample, once that is drawn
    blocks_drawn: int = 0
    posts_drawn: int = 0  # into blocks, without those that were set aside

    examples: list[Example] = field(default_factory=list)  # the blocks' labelled posts
    seed_examples: Sequence[Example] = ()  # labelled elsewhere, so outside the ratio and the budget

    dictionary: Sequence[str]
    seed_words: Sequence[str]
    cues: Sequence[str]
    encoder: Extra | None
    stage_filter: Callable[[int], StageFilter]  # takes a stage's index

    _known_hits: dict[StageFilter, Marks] = field(default_factory=dict, init=False)

    @cached_property
    def cue_filters(self) -> dict[str, StageFilter]:
        return cue_filters(self.pool.analyzer, self.dictionary, self.seed_words, self.cues)

    @cached_property
    def background(self) -> Background:
        """Return how often each feature occurs in the pool, which training a linear model needs."""
        return Background.of(enough_of(self.pool.corpora))

    def hits(self, prefilters: Sequence[StageFilter]) -> list[Marks]:
        """Return each prefilter's hits. The pool is read once, for those that are not known yet."""
        unknown = [prefilter for prefilter in prefilters if prefilter not in self._known_hits]
        if unknown:
            table = self.pool.map(partial(hits_of_each, unknown))
            self._known_hits.update(zip(unknown, table.T, strict=True))
        return [self._known_hits[prefilter] for prefilter in prefilters]
