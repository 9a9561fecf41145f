"""The future-expression models: the paper's linear SVM, and `fast` with the paper's features added."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.svm import LinearSVC

from pssa_core.corpus import Corpus
from pssa_core.future.features import FutureFeatures
from pssa_core.learning.fast import FastClassifier
from pssa_core.learning.training import Task


class FutureClassifier(FastClassifier):
    READS_CONTEXT = True
    CAUTION = 1.0  # Like the paper's, it would rather miss a plan than report one that is none.

    @classmethod
    def extra_for(cls, task: Task) -> FutureFeatures:
        return FutureFeatures.builtin(task.carry)

    @classmethod
    def restore_extra(cls, stored: dict[str, Any]) -> FutureFeatures:
        return FutureFeatures.restore(stored)


@dataclass(frozen=True)
class SvmClassifier:
    READS_POOL: ClassVar[bool] = False
    READS_CONTEXT: ClassVar[bool] = True

    features: FutureFeatures
    weights: NDArray[np.float64]
    intercept: float

    @classmethod
    def train(cls, task: Task) -> Self:
        classes = task.classes()
        features = FutureFeatures.builtin(task.carry)
        matrix = features.of_the_paper(task.corpus())
        # liblinear takes only 32-bit indices.
        matrix.indices = matrix.indices.astype(np.int32)
        matrix.indptr = matrix.indptr.astype(np.int32)
        machine = LinearSVC(loss="hinge", max_iter=100_000, random_state=task.seed).fit(matrix, classes)
        return cls(features, machine.coef_[0], float(machine.intercept_[0]))

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        margins = self.features.of_the_paper(corpus) @ self.weights + self.intercept
        return np.asarray(expit(margins)[:, None])

    def stored(self) -> dict[str, Any]:
        return {**self.features.stored(), "weights": self.weights, "intercept": self.intercept}

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        return cls(FutureFeatures.restore(stored), stored["weights"], stored["intercept"])
