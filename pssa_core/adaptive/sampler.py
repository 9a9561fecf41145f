"""Retrain on the answers so far, and draw the next block."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from pssa_core.adaptive.cues import cue_filters, cue_scores
from pssa_core.adaptive.picking import Picker
from pssa_core.corpus import Corpus
from pssa_core.learning.calibration import FOLDS, calibrate, stratified_folds
from pssa_core.learning.examples import Example, having, weights_of
from pssa_core.learning.linear import Background, Trainer, enough_of, one_thread
from pssa_core.learning.training import Extra
from pssa_core.plan import OPINION_CUES
from pssa_core.pool import Pool
from pssa_core.sampling import Draw, Stratum

RANDOM_SHARE = 0.04
RANDOM_SHARE_AT_FIRST = 0.1
RANDOM_SHARE_WITHOUT_POSITIVES = 0.4  # The cues have failed, so the rare class may lie anywhere.
_FEW = 3  # positives, below which the cues keep half of the say


@dataclass(frozen=True)
class AdaptivePlan:
    budget: int
    target: float
    rare_labels: Sequence[str]
    dictionary: Sequence[str]
    seed_words: Sequence[str] = ()
    cues: Sequence[str] = OPINION_CUES
    encoder: Extra | None = None


class AdaptiveSampler:
    def __init__(self, pool: Pool, plan: AdaptivePlan) -> None:
        self._pool, self._plan = pool, plan

    @cached_property
    def _background(self) -> Background:
        return Background.of(enough_of(self._pool.corpora))

    @one_thread
    def draw(
        self,
        size: int,
        left: NDArray[np.bool_],
        earlier: NDArray[np.intp],
        examples: Sequence[Example],
        generator: np.random.Generator,
        seeds: Sequence[Example] = (),
    ) -> Draw:
        """`left` marks the posts that can be drawn, and `earlier` lists those of the earlier blocks.

        `seeds` were labelled elsewhere. They teach the model, and count for neither the ratio nor the budget.
        """
        examples = [*seeds, *examples]
        pool, plan, wanted, size = self._pool, self._plan, size, min(size, int(left.sum()))
        by_cues = cache(
            lambda: cue_scores(
                pool, cue_filters(pool, plan.dictionary, plan.seed_words, plan.cues), left, generator
            )
        )
        rare = having(examples, plan.rare_labels)
        if rare.all() or not rare.any():
            share = RANDOM_SHARE_WITHOUT_POSITIVES if len(rare) else RANDOM_SHARE_AT_FIRST
            picker = Picker(pool, left, earlier, size)
            picker.take_for_small_domains(by_cues())
            picker.take_best(by_cues(), picker.room - math.ceil(share * size), Stratum.HIT)
            return self._finish(picker, by_cues(), wanted, generator)

        scarce = self._scarce_labels(examples)
        learnable = [classes for classes in scarce if classes.any()]
        trainer = Trainer(
            Corpus((example.text for example in examples), pool.analyzer), self._background, plan.encoder
        )
        margins, *label_margins = pool.score(trainer.fit([rare, *learnable])).T

        spare, boundary = 0.0, 0.0
        own = rare[len(seeds) :]
        if own.sum() >= plan.target * max(1, len(own)) and min(rare.sum(), (~rare).sum()) >= FOLDS:
            held_out = trainer.held_out_margins(rare, stratified_folds(rare, generator))
            calibration = calibrate(held_out, rare, weights_of(examples), margins[left])
            boundary = calibration.threshold
            on_boundary = calibration.chances(np.array(boundary))
            spare = self._spare_share(calibration.chances(margins[left]), on_boundary, own)

        picker = Picker(pool, left, earlier, size)
        unsure = int(size * spare / 2)
        hits = size - unsure - max(1, unsure, round(size * RANDOM_SHARE))
        reserved = hits / (2 * len(plan.rare_labels))
        if hits > 0:
            picker.take_for_small_domains(margins)
        for scores in label_margins:
            picker.take_best(scores, int(reserved), Stratum.HIT)
        # A label that has never been found may not exist, so the search for it fades.
        unfound = (len(scarce) - len(learnable)) * reserved * min(1, 200 / len(rare))
        if cued := int(hits / 2 if rare.sum() < _FEW else unfound):
            picker.take_best(by_cues(), min(cued, picker.room - (size - hits)), Stratum.HIT)
        picker.take_best(margins, picker.room - (size - hits), Stratum.HIT)
        picker.take_best(-np.abs(margins - boundary), unsure, Stratum.UNSURE)
        return self._finish(picker, margins, wanted, generator)

    def _finish(
        self, picker: Picker, scores: NDArray[np.float64], wanted: int, generator: np.random.Generator
    ) -> Draw:
        picker.take_random(picker.room, generator)
        picker.take_best(scores, picker.room, Stratum.HIT)  # in place of twins among the random picks
        return picker.draw(wanted, generator)

    def _scarce_labels(self, examples: Sequence[Example]) -> list[NDArray[np.bool_]]:
        """The classes of the labels that have less than an even share of the positives."""
        each = [having(examples, [label]) for label in self._plan.rare_labels]
        even = np.mean([classes.sum() for classes in each])
        return [classes for classes in each if classes.sum() < even]

    def _spare_share(
        self, chances: NDArray[np.float64], on_boundary: NDArray[np.float64], rare: NDArray[np.bool_]
    ) -> float:
        """The share of the remaining budget that the target does not need. `chances` are of the posts left.

        It looks to the end of the budget, because the best posts run out on the way there.
        """
        plan = self._plan
        remaining = max(1, min(plan.budget - len(rare), len(chances)))
        best = np.sort(chances)[::-1][:remaining]
        from_spare = (on_boundary + chances.mean()) / 2
        expected = np.cumsum([0, *best]) + from_spare * np.arange(remaining, -1, -1)
        # Two standard deviations in hand, because falling short is worse than overshooting.
        needed = plan.target * (len(rare) + remaining) - rare.sum() + math.sqrt(remaining)
        enough = np.flatnonzero(expected >= needed)
        return float(1 - enough[0] / remaining) if len(enough) else 0.0
