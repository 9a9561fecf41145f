"""Test a model on posts that had no part in its training."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pssa_core.estimation import Estimate
from pssa_core.learning.calibration import stratified_folds
from pssa_core.learning.examples import Example, corpus_of, document_numbers, having, unlike, weights_of
from pssa_core.learning.metrics import Metrics, measure, precision_recall_curve
from pssa_core.learning.model import Model
from pssa_core.learning.training import Task

MISTAKES_OF_A_KIND = 10
_CURVE_POINTS = 5


@dataclass(frozen=True)
class Step:
    block: int
    posts: int
    f1: Estimate | None


@dataclass(frozen=True)
class Mistake:
    example: int  # its position among the test posts
    positive: bool  # by its labels
    score: float


@dataclass(frozen=True)
class Evaluation:
    basis: str  # "sample", or "blocks" for cross-validation reweighted to the pool
    metrics: Metrics
    curve: list[tuple[float, float]]
    learning: list[Step]
    mistakes: list[Mistake]  # the surest first
    posts_a_second: float


def evaluate(
    model: Model,
    task: Task,
    sample: Sequence[Example],
    train: Callable[[Task], Model],
    *,
    learning_curve: bool = True,
    report: Callable[[float], None] = lambda progress: None,
) -> Evaluation | None:
    """`sample` is a random one of the pool. Without it, each block's posts are scored by cross-validation.

    None when the labels are too few for that.
    """
    test = sample or task.examples
    truth = having(test, task.labels)
    weights = 1 / np.array([example.probability for example in sample]) if sample else weights_of(test)
    overlap = not {each.document for each in test}.isdisjoint(each.document for each in task.examples)
    folds = _folds(test, truth, task.seed) if overlap else np.zeros(len(test), np.intp)
    tests = {fold: list(compress(test, folds == fold)) for fold in np.unique(folds).tolist()}
    tasks = {fold: _apart_from(own, task) if overlap else task for fold, own in tests.items()}

    def scores_after(block: int) -> NDArray[np.float64] | None:
        scores = np.zeros(len(test))
        for fold, own in tests.items():
            part = replace(
                tasks[fold], examples=[each for each in tasks[fold].examples if each.block <= block]
            )
            if not part.can_be_learned():
                return None
            scores[folds == fold] = train(part).scores(corpus_of(own, task.analyzer))
        return scores

    start = time.perf_counter()
    scores = model.scores(corpus_of(test, task.analyzer))
    speed = len(test) / (time.perf_counter() - start)
    blocks = np.sort([example.block for example in task.examples])
    *earlier, last = np.unique(
        blocks[(len(blocks) - 1) * np.arange(1, _CURVE_POINTS + 1) // _CURVE_POINTS]
    ).tolist()
    if (final := scores_after(last) if overlap else scores) is None:
        return None
    learning = []
    for done, block in enumerate([*(earlier if learning_curve else []), last], 1):
        report(done / (len(earlier) + 1))
        if (own := final if block == last else scores_after(block)) is not None:
            learning.append(Step(block, int((blocks <= block).sum()), measure(truth, own >= 0.5, weights).f1))
    return Evaluation(
        "sample" if sample else "blocks",
        measure(truth, final >= 0.5, weights),
        precision_recall_curve(truth, final, weights),
        learning,
        _mistakes(truth, final),
        speed,
    )


def _apart_from(test: Sequence[Example], task: Task) -> Task:
    """The task without the test posts' documents, and without the posts that resemble them."""
    texts = {each.text for each in test}
    documents = {each.document for each in test}
    others = [each for each in task.examples if each.document not in documents]
    return replace(
        task, examples=list(compress(others, unlike(others, texts))), unseen={*texts, *task.unseen}
    )


def _folds(examples: Sequence[Example], truth: NDArray[np.bool_], seed: int) -> NDArray[np.intp]:
    documents = document_numbers(examples)
    return stratified_folds(np.bincount(documents, truth) > 0, np.random.default_rng(seed))[documents]


def _mistakes(truth: NDArray[np.bool_], scores: NDArray[np.float64]) -> list[Mistake]:
    wrong = [at for at in np.argsort(-np.abs(scores - 0.5)).tolist() if truth[at] != (scores[at] >= 0.5)]
    return [
        Mistake(at, positive, float(scores[at]))
        for positive in (True, False)
        for at in [at for at in wrong if truth[at] == positive][:MISTAKES_OF_A_KIND]
    ]
