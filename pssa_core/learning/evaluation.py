"""Test a model on posts that had no part in its training."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.estimation import Estimate
from pssa_core.learning.calibration import Floats, stratified_folds
from pssa_core.learning.examples import Example, corpus_of, document_numbers, having, unlike, weights_of
from pssa_core.learning.metrics import Metrics, measure, precision_recall_curve
from pssa_core.learning.model import Model
from pssa_core.learning.training import Task
from pssa_core.prefilters import THRESHOLD

MISTAKES_OF_A_KIND = 10
_MOST_LEARNING_STEPS = 5

Train = Callable[[Task], Model]


@dataclass(frozen=True)
class Step:
    """A point of the learning curve gives the F1 of a model that was trained up to a block."""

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


class _TestSet(NamedTuple):
    posts: Sequence[Example]
    truth: NDArray[np.bool_]
    weights: Floats  # how many posts of the pool each stands for

    def metrics(self, scores: Floats) -> Metrics:
        return measure(self.truth, scores >= THRESHOLD, self.weights)


class _Fold(NamedTuple):
    """A fold is a part of the test set, with what a model may learn before it scores that part."""

    rows: NDArray[np.bool_]
    task: Task


def evaluate(
    model: Model,
    task: Task,
    sample: Sequence[Example],
    train: Train,
    *,
    learning_curve: bool = True,
    report: Callable[[float], None] = lambda progress: None,
) -> Evaluation | None:
    """Test the model on a random `sample` of the pool, or else by cross-validation on the task's examples.

    Return None if the labels are too few to cross-validate.
    """
    test = _test_set(task, sample)
    scores, posts_a_second = _timed_scores(model, test, task)
    *earlier_blocks, last_block = _blocks_of_the_learning_curve(task)

    folds = [_Fold(np.ones(len(test.posts), bool), task)]
    if _share_a_document(test.posts, task.examples):  # The model's own scores would flatter it.
        folds = _cross_validation_folds(test, task)
        held_out_scores = _scores_after(last_block, test, folds, train)
        if held_out_scores is None:
            return None
        scores = held_out_scores

    learning = []
    for done, block in enumerate(earlier_blocks if learning_curve else [], 1):
        report(done / (len(earlier_blocks) + 1))
        earlier_scores = _scores_after(block, test, folds, train)
        if earlier_scores is not None:
            learning.append(_step(block, task, test.metrics(earlier_scores)))
    report(1.0)

    metrics = test.metrics(scores)
    return Evaluation(
        basis="sample" if sample else "blocks",
        metrics=metrics,
        curve=precision_recall_curve(test.truth, scores, test.weights),
        learning=[*learning, _step(last_block, task, metrics)],
        mistakes=_surest_mistakes(test.truth, scores),
        posts_a_second=posts_a_second,
    )


def _test_set(task: Task, sample: Sequence[Example]) -> _TestSet:
    if not sample:
        return _TestSet(task.examples, having(task.examples, task.labels), weights_of(task.examples))
    probabilities = np.array([example.probability for example in sample])
    return _TestSet(sample, having(sample, task.labels), 1 / probabilities)


def _timed_scores(model: Model, test: _TestSet, task: Task) -> tuple[Floats, float]:
    """Return the model's scores, and how many posts it scored a second."""
    start = time.perf_counter()
    scores = model.scores(corpus_of(test.posts, task.analyzer))
    return scores, len(test.posts) / (time.perf_counter() - start)


def _blocks_of_the_learning_curve(task: Task) -> list[int]:
    """Return the blocks that end even shares of the examples. The last block is always among them."""
    blocks = sorted(example.known_after for example in task.examples)
    steps = range(1, _MOST_LEARNING_STEPS + 1)
    return sorted({blocks[(len(blocks) - 1) * step // _MOST_LEARNING_STEPS] for step in steps})


def _share_a_document(some: Sequence[Example], others: Sequence[Example]) -> bool:
    documents = {example.document for example in some}
    return any(example.document in documents for example in others)


def _cross_validation_folds(test: _TestSet, task: Task) -> list[_Fold]:
    """Deal whole documents into folds, with those that hold a positive spread evenly."""
    document_of_post = document_numbers(test.posts)
    has_a_positive = np.bincount(document_of_post, test.truth) > 0
    fold_of_post = stratified_folds(has_a_positive, np.random.default_rng(task.seed))[document_of_post]
    folds = []
    for number in np.unique(fold_of_post):
        rows = fold_of_post == number
        folds.append(_Fold(rows, _apart_from(list(compress(test.posts, rows)), task)))
    return folds


def _apart_from(test_posts: Sequence[Example], task: Task) -> Task:
    """Return the task without the test posts' documents, and without the posts that resemble them."""
    texts = {post.text for post in test_posts}
    documents = {post.document for post in test_posts}
    others = [example for example in task.examples if example.document not in documents]
    examples = list(compress(others, unlike(others, texts)))
    return replace(task, examples=examples, unseen={*texts, *task.unseen})


def _scores_after(block: int, test: _TestSet, folds: list[_Fold], train: Train) -> Floats | None:
    """Score each fold with a new model that is trained up to the block. Return None if one cannot be."""
    scores = np.zeros(len(test.posts))
    for fold in folds:
        task = replace(fold.task, examples=_examples_up_to(block, fold.task))
        if not task.can_be_learned():
            return None
        posts = list(compress(test.posts, fold.rows))
        scores[fold.rows] = train(task).scores(corpus_of(posts, task.analyzer))
    return scores


def _examples_up_to(block: int, task: Task) -> list[Example]:
    return [example for example in task.examples if example.known_after <= block]


def _step(block: int, task: Task, metrics: Metrics) -> Step:
    return Step(block, len(_examples_up_to(block, task)), metrics.f1)


def _surest_mistakes(truth: NDArray[np.bool_], scores: Floats) -> list[Mistake]:
    """Return some missed positives and then some false alarms, each with the surest first."""
    surest_first = np.argsort(-np.abs(scores - THRESHOLD)).tolist()
    is_wrong = truth != (scores >= THRESHOLD)
    mistakes = [Mistake(at, bool(truth[at]), float(scores[at])) for at in surest_first if is_wrong[at]]
    missed = [mistake for mistake in mistakes if mistake.positive]
    false_alarms = [mistake for mistake in mistakes if not mistake.positive]
    return missed[:MISTAKES_OF_A_KIND] + false_alarms[:MISTAKES_OF_A_KIND]
