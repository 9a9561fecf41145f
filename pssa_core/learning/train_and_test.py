"""Train a model and test it. The site and `pssa train` both do it here, so they give the same model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.evaluation import Evaluation, evaluate
from pssa_core.learning.examples import Example, unlike
from pssa_core.learning.kinds import Kind
from pssa_core.learning.model import Model, train_model
from pssa_core.learning.training import Task


@dataclass(frozen=True)
class Outcome:
    model: Model
    left_out: int  # the examples that were nearly the same as an evaluation post
    evaluation: Evaluation | None


def train_and_test(
    task: Task,
    sample: Sequence[Example],
    kind: Kind,
    *,
    quick: bool = False,
    report: Callable[[float], None] = lambda progress: None,
) -> Outcome:
    """Train on the task without anything that resembles the evaluation `sample`, and test on that sample.

    With no sample, the test is a cross-validation, and a mistake's position is among the task's examples.
    A `quick` test has no learning curve, and needs a sample.
    """
    unseen = {*task.unseen, *(example.text for example in sample)}
    kept = np.flatnonzero(unlike(task.examples, unseen)).tolist()
    fair_task = replace(task, examples=[task.examples[at] for at in kept], unseen=unseen)
    left_out = len(task.examples) - len(kept)
    if task.can_be_learned() and not fair_task.can_be_learned():
        raise _too_many_twins(left_out, len(task.examples))

    train = partial(train_model, kind=kind)
    model = train(fair_task)
    if quick and not sample:
        return Outcome(model, left_out, None)

    evaluation = evaluate(model, fair_task, sample, train, learning_curve=not quick, report=report)
    if evaluation and not sample:
        mistakes = [replace(mistake, example=kept[mistake.example]) for mistake in evaluation.mistakes]
        evaluation = replace(evaluation, mistakes=mistakes)
    return Outcome(model, left_out, evaluation)


def _too_many_twins(twins: int, posts: int) -> InputError:
    return InputError(
        gettext_noop(
            "%(twins)s of the %(posts)s labelled posts are nearly the same as a post of the "
            "evaluation sample, so a model cannot both learn from them and be tested. The rest are "
            "too few to train on. Label more posts that differ."
        ),
        twins=twins,
        posts=posts,
    )
