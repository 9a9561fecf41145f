"""One label for each task, from several workers' answers."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

METHODS = ("dawid-skene", "majority")
_MOST_ROUNDS = 200
_PRIOR_ANSWERS = 1.0

Task = TypeVar("Task", bound=Hashable)
Label = TypeVar("Label", bound=Hashable)


def aggregate(
    answers: Iterable[tuple[Task, Hashable, Label]], method: str
) -> dict[Task, tuple[Label, float]]:
    """From (task, worker, label) to each task's label and its confidence. A worker's last answer stands."""
    latest = {(task, worker): label for task, worker, label in answers}
    if not latest:
        return {}
    tasks, task_of = _numbered([task for task, _ in latest])
    workers, worker_of = _numbered([worker for _, worker in latest])
    labels, label_of = _numbered(list(latest.values()))
    votes = sparse.coo_array((np.ones(len(latest)), (task_of, label_of))).toarray()
    chances = votes / votes.sum(axis=1, keepdims=True)
    if method == "dawid-skene":
        shape = (len(tasks), len(workers) * len(labels))
        said = sparse.csr_array((np.ones(len(latest)), (task_of, worker_of * len(labels) + label_of)), shape)
        chances = _dawid_skene(said, chances)
    # Only a label that somebody gave the task can win, and a tie goes to the commoner one.
    best = np.where(votes > 0, chances + 1e-9 * chances.mean(axis=0), -1).argmax(axis=1)
    return {task: (labels[at], float(own[at])) for task, at, own in zip(tasks, best, chances, strict=True)}


def _dawid_skene(said: sparse.csr_array, chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Dawid and Skene (1979): estimate each worker's confusion matrix and the true labels in turn.

    A matrix starts as the whole crowd's, so that a worker with a few answers is not taken to be perfect.
    """
    size = chances.shape[1]
    for _ in range(_MOST_ROUNDS):
        counts = (said.T @ chances).reshape(-1, size, size)  # by worker, answer and truth
        crowd = counts.sum(axis=0) + np.eye(size) + 0.01
        counts += _PRIOR_ANSWERS * crowd / crowd.sum(axis=0)
        confusion = counts / counts.sum(axis=1, keepdims=True)
        logs = said @ np.log(confusion).reshape(-1, size) + np.log(chances.mean(axis=0) + 1e-12)
        before, chances = chances, np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        if np.abs(chances - before).mean() < 1e-4:
            break
    return chances


def _numbered(values: Sequence[Task]) -> tuple[list[Task], NDArray[np.intp]]:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
