"""The adaptive plan's draw: train on the answers so far, and divide the block among kinds of post."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.adaptive.cues import cue_scores
from pssa_core.adaptive.picking import Picker
from pssa_core.adaptive.steering import spare_share
from pssa_core.corpus import Corpus
from pssa_core.estimation import Share
from pssa_core.learning.calibration import FOLDS, calibrate, stratified_folds
from pssa_core.learning.examples import having, weights_of
from pssa_core.learning.linear import Trainer, one_thread
from pssa_core.plans.base import Settings
from pssa_core.plans.situation import Situation
from pssa_core.sampling import Draw, Stratum

# The shares of a block that are drawn at random, so that the model also sees what it would pass over.
RANDOM_SHARE = 0.04
_RANDOM_SHARE_AT_FIRST = 0.1
_RANDOM_SHARE_WITHOUT_POSITIVES = 0.4  # The cues have failed, so the rare class may lie anywhere.

_UNSURE_SHARE_OF_SPARE = 0.5  # As many spare labels go to random posts.
_SCARCE_LABEL_SHARE = 0.5  # of an even share of the hits, for each scarce label
_FEWEST_POSITIVES_TO_TRUST = 3  # With fewer, the model knows little more than the cues.
_CUED_SHARE_WHILE_UNTRUSTED = 0.5  # of the hits
_LABELS_UNTIL_SEARCH_FADES = 200  # A label that is not found by then may not exist.

Scores = NDArray[np.float64]  # one for each post of the pool, the best highest
Classes = NDArray[np.bool_]  # one for each example


class _Steering(NamedTuple):
    spare: float = 0  # the share of the labels that the target does not need
    boundary: float = 0  # the margin at which the model is least sure


class AdaptiveSampler:
    """It draws one block."""

    def __init__(self, settings: Settings, situation: Situation, generator: np.random.Generator) -> None:
        self._settings = settings
        self._situation = situation
        self._generator = generator
        self._examples = [*situation.seed_examples, *situation.examples]
        self._rare = having(self._examples, settings.rare_labels)

    @one_thread
    def draw(self, wanted: int) -> Draw:
        situation = self._situation
        size = min(wanted, int(situation.left.sum()))
        picker = Picker(situation.pool, situation.left, np.flatnonzero(situation.in_blocks), size)
        has_both_classes = self._rare.any() and not self._rare.all()
        scores = self._pick_by_model(picker) if has_both_classes else self._pick_by_cues(picker)
        picker.take_random(picker.places_left, self._generator)
        picker.take_best(scores, picker.places_left, Stratum.HIT)  # in place of twins among the random picks
        return picker.draw(wanted, self._generator)

    def _pick_by_cues(self, picker: Picker) -> Scores:
        """Fill all but the random places, and return the scores that chose the hits."""
        random_share = _RANDOM_SHARE_WITHOUT_POSITIVES if self._examples else _RANDOM_SHARE_AT_FIRST
        hits = picker.size - math.ceil(random_share * picker.size)
        picker.take_for_small_domains(self._cue_scores)
        picker.take_best(self._cue_scores, hits - picker.taken, Stratum.HIT)
        return self._cue_scores

    def _pick_by_model(self, picker: Picker) -> Scores:
        """Fill all but the random places, and return the scores that chose the hits."""
        scarce = self._scarce_labels()
        found = [classes for classes in scarce if classes.any()]
        linear = self._trainer.fit([self._rare, *found])
        scores_by_head: list[Scores] = list(self._situation.pool.score(linear).T)
        margins, *label_margins = scores_by_head

        steering = self._steering(margins)
        unsure = int(picker.size * steering.spare * _UNSURE_SHARE_OF_SPARE)
        at_random = max(1, unsure, round(picker.size * RANDOM_SHARE))
        hits = picker.size - unsure - at_random
        if hits > 0:
            self._pick_hits(picker, hits, margins, label_margins, unfound_labels=len(scarce) - len(found))
        picker.take_best(-np.abs(margins - steering.boundary), unsure, Stratum.UNSURE)
        return margins

    def _pick_hits(
        self, picker: Picker, hits: int, margins: Scores, label_margins: Sequence[Scores], unfound_labels: int
    ) -> None:
        """Serve small domains, scarce labels and the cues first. The model's best posts take the rest."""
        picker.take_for_small_domains(margins)
        for_each_label = _SCARCE_LABEL_SHARE * hits / len(self._settings.rare_labels)
        for scores in label_margins:
            picker.take_best(scores, int(for_each_label), Stratum.HIT)
        if cued := self._places_for_cues(hits, for_unfound_labels=unfound_labels * for_each_label):
            picker.take_best(self._cue_scores, min(cued, hits - picker.taken), Stratum.HIT)
        picker.take_best(margins, hits - picker.taken, Stratum.HIT)

    def _places_for_cues(self, hits: int, for_unfound_labels: float) -> int:
        """Return how many hits the cues choose, since no model can look for what it has not seen."""
        if self._rare.sum() < _FEWEST_POSITIVES_TO_TRUST:
            return int(hits * _CUED_SHARE_WHILE_UNTRUSTED)
        fading = min(1, _LABELS_UNTIL_SEARCH_FADES / len(self._examples))
        return int(for_unfound_labels * fading)

    def _scarce_labels(self) -> list[Classes]:
        """Return the classes of the labels that have less than an even share of the positives."""
        by_label = [having(self._examples, [label]) for label in self._settings.rare_labels]
        even_share = np.mean([classes.sum() for classes in by_label])
        return [classes for classes in by_label if classes.sum() < even_share]

    def _steering(self, margins: Scores) -> _Steering:
        """Return what can be spared. Nothing can until the ratio is at the target."""
        settings = self._settings
        rare = self._rare
        in_blocks = having(self._situation.examples, settings.rare_labels)
        so_far = Share(positives=int(in_blocks.sum()), labelled=len(in_blocks))
        is_on_target = so_far.positives >= settings.target * max(1, so_far.labelled)
        can_calibrate = min(rare.sum(), (~rare).sum()) >= FOLDS
        if not (is_on_target and can_calibrate):
            return _Steering()

        margins_left = margins[self._situation.left]
        held_out = self._trainer.held_out_margins(rare, stratified_folds(rare, self._generator))
        calibration = calibrate(held_out, rare, weights_of(self._examples), margins_left)
        chances = calibration.chances(margins_left)
        chance_on_boundary = float(calibration.chances(np.array(calibration.threshold)))
        spare = spare_share(chances, chance_on_boundary, so_far, settings.budget, settings.target)
        return _Steering(spare, calibration.threshold)

    @cached_property
    def _trainer(self) -> Trainer:
        situation = self._situation
        corpus = Corpus((example.text for example in self._examples), situation.pool.analyzer)
        return Trainer(corpus, situation.background, situation.encoder)

    @cached_property
    def _cue_scores(self) -> Scores:
        filters = self._situation.cue_filters
        hits = self._situation.hits(list(filters.values()))
        return cue_scores(dict(zip(filters, hits, strict=True)), self._situation.left, self._generator)
