"""The `fast` model: the adaptive plan's linear model, with thresholds that suit the pool."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.learning.calibration import Calibration, calibrate, stratified_folds
from pssa_core.learning.examples import having, weights_of
from pssa_core.learning.features import Cues
from pssa_core.learning.linear import Background, Linear, Trainer, enough_of, one_thread
from pssa_core.learning.training import Extra, Task

_FEWEST_OF_A_LABEL = 2  # so that every fold leaves one to learn from


@dataclass(frozen=True)
class FastClassifier:
    POOL_POSTS_SCORED: ClassVar = 100_000  # about, to set the threshold
    CAUTION: ClassVar = 0.5

    linear: Linear
    calibrations: list[Calibration]  # one for each head
    heads: list[int | None]  # of the rare class and each label; None for a label with too few examples

    @classmethod
    @one_thread
    def train(cls, task: Task) -> Self:
        rare, corpus = task.classes(), task.corpus()
        classes = [rare]
        heads: list[int | None] = [0]
        for own in (having(task.examples, [label]) for label in task.labels):
            if own.sum() >= _FEWEST_OF_A_LABEL and (own != rare).any():
                classes.append(own)
                heads.append(len(classes) - 1)
            else:
                heads.append(0 if (own == rare).all() else None)

        corpora = enough_of(task.pool.corpora) if task.pool else []
        # The pool may hold the labelled posts or not; either way they count once.
        left_out = {*corpus, *task.unseen}
        trainer = Trainer(
            corpus, Background.of([corpus]) + Background.of(corpora, left_out), cls.extra_for(task)
        )
        linear = trainer.fit(classes)
        rest, rest_weight = np.empty((0, len(classes))), 1.0
        if task.pool:
            step = max(1, sum(map(len, corpora)) // cls.POOL_POSTS_SCORED)
            scored = [each if step == 1 else Corpus(each[::step], task.analyzer) for each in corpora]
            rest = np.concatenate(
                [linear.score_table(each)[[text not in left_out for text in each]] for each in scored]
            )
            rest_weight = len(task.pool) / sum(map(len, scored))
        weights, generator = weights_of(task.examples), np.random.default_rng(task.seed)
        calibrations = [
            calibrate(
                trainer.held_out_margins(own, stratified_folds(own, generator)),
                own,
                weights,
                margins,
                rest_weight,
                cls.CAUTION,
            )
            for own, margins in zip(classes, rest.T, strict=True)
        ]
        return cls(linear, calibrations, heads)

    @classmethod
    def extra_for(cls, task: Task) -> Extra | None:
        return None

    @classmethod
    def restore_extra(cls, stored: dict[str, Any]) -> Extra | None:
        return None

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        margins = self.linear.score_table(corpus).T
        return np.column_stack(
            [
                np.zeros(len(corpus)) if head is None else self.calibrations[head].scores(margins[head])
                for head in self.heads
            ]
        )

    def stored(self) -> dict[str, Any]:
        background = self.linear.background
        return {
            "cues": {"dictionary": background.cues.dictionary, "patterns": background.cues.patterns},
            "counts": background.counts.astype(np.int32),
            "size": background.size,
            "columns": self.linear.columns,
            "weights": self.linear.weights,
            "intercepts": self.linear.intercepts,
            "calibrations": list(map(asdict, self.calibrations)),
            "heads": self.heads,
            **(self.linear.extra.stored() if self.linear.extra else {}),
        }

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        background = Background(Cues(**stored["cues"]), stored["counts"], stored["size"])
        linear = Linear(
            background, stored["columns"], stored["weights"], stored["intercepts"], cls.restore_extra(stored)
        )
        return cls(linear, [Calibration(**each) for each in stored["calibrations"]], stored["heads"])
