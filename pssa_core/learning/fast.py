"""The `fast` model: the adaptive plan's linear model, with thresholds that suit the pool."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.learning.calibration import Calibration, calibrate, stratified_folds
from pssa_core.learning.examples import having, weights_of
from pssa_core.learning.features import Cues
from pssa_core.learning.linear import Background, Linear, Trainer, enough_of, one_thread
from pssa_core.learning.training import Extra, Task

_FEWEST_OF_A_LABEL = 2  # so that every fold leaves one to learn from


class _Unlabelled(NamedTuple):
    margins: NDArray[np.float64]  # a row for each post, and a column for each head
    weight: float  # how many posts of the pool each stands for


@dataclass(frozen=True)
class FastClassifier:
    READS_POOL: ClassVar[bool] = True
    READS_CONTEXT: ClassVar[bool] = False
    POOL_POSTS_SCORED: ClassVar[int] = 100_000  # about, to set the threshold
    CAUTION: ClassVar[float] = 0.5  # See `calibrate`.

    linear: Linear
    calibrations: list[Calibration]  # one for each head
    heads: list[int | None]  # of the rare class and each label; None for a label with too few examples

    @classmethod
    @one_thread
    def train(cls, task: Task) -> Self:
        classes, heads = _heads_for(task)
        corpus = task.corpus()
        pool_corpora = enough_of(task.pool.corpora) if task.pool else []
        # The pool may hold the labelled posts or not; either way they count once.
        left_out = {*corpus, *task.unseen}
        background = Background.of([corpus]) + Background.of(pool_corpora, left_out)
        trainer = Trainer(corpus, background, cls.extra_for(task))
        linear = trainer.fit(classes)

        unlabelled = cls._score_the_pool(task, linear, pool_corpora, left_out)
        weights = weights_of(task.examples)
        generator = np.random.default_rng(task.seed)
        calibrations = []
        for truth, margins in zip(classes, unlabelled.margins.T, strict=True):
            held_out = trainer.held_out_margins(truth, stratified_folds(truth, generator))
            calibrations.append(calibrate(held_out, truth, weights, margins, unlabelled.weight, cls.CAUTION))
        return cls(linear, calibrations, heads)

    @classmethod
    def _score_the_pool(
        cls, task: Task, linear: Linear, corpora: list[Corpus], left_out: set[str]
    ) -> _Unlabelled:
        if not task.pool:
            return _Unlabelled(np.empty((0, len(linear.intercepts))), 1.0)
        step = sum(map(len, corpora)) // cls.POOL_POSTS_SCORED
        if step > 1:
            corpora = [Corpus(corpus[::step], task.analyzer) for corpus in corpora]
        margins = []
        for corpus in corpora:
            is_unlabelled = [text not in left_out for text in corpus]
            margins.append(linear.score_table(corpus)[is_unlabelled])
        return _Unlabelled(np.concatenate(margins), len(task.pool) / sum(map(len, corpora)))

    @classmethod
    def extra_for(cls, task: Task) -> Extra | None:
        return None

    @classmethod
    def restore_extra(cls, stored: dict[str, Any]) -> Extra | None:
        return None

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        margins = self.linear.score_table(corpus).T
        table = np.zeros((len(corpus), len(self.heads)))
        for column, head in enumerate(self.heads):
            if head is not None:
                table[:, column] = self.calibrations[head].scores(margins[head])
        return table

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


def _heads_for(task: Task) -> tuple[list[NDArray[np.bool_]], list[int | None]]:
    """Return the classes that each head learns, and the head that scores the rare class and each label."""
    is_rare = task.classes()
    classes = [is_rare]
    heads: list[int | None] = [0]
    for label in task.labels:
        has_label = having(task.examples, [label])
        if (has_label == is_rare).all():
            heads.append(0)
        elif has_label.sum() >= _FEWEST_OF_A_LABEL:
            heads.append(len(classes))
            classes.append(has_label)
        else:
            heads.append(None)
    return classes, heads
