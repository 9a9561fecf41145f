"""Choose one label for each task from several workers' answers."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

METHODS = ("dawid-skene", "majority")
_MOST_ROUNDS = 200
_PRIOR_ANSWERS = 1.0  # how many answers of the whole crowd's kind each worker starts with
_SMOOTHING = 0.01  # No mistake is impossible.
_LEAST_PRIOR = 1e-12  # keeps a logarithm finite
_SETTLED = 1e-4  # the mean change of the chances in a round
_TIE_BREAK = 1e-9

Task = TypeVar("Task", bound=Hashable)
Label = TypeVar("Label", bound=Hashable)


def aggregate(
    answers: Iterable[tuple[Task, Hashable, Label]], method: str
) -> dict[Task, tuple[Label, float]]:
    """Return each task's label and confidence from (task, worker, label). A worker's last answer stands."""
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
        columns = worker_of * len(labels) + label_of  # one for each worker and label
        said = sparse.csr_array((np.ones(len(latest)), (task_of, columns)), shape)
        chances = _dawid_skene(said, chances)
    # Only a label that somebody gave the task can win, and a tie goes to the commoner one.
    best = np.where(votes > 0, chances + _TIE_BREAK * chances.mean(axis=0), -1).argmax(axis=1)
    return {task: (labels[at], float(own[at])) for task, at, own in zip(tasks, best, chances, strict=True)}


def _dawid_skene(said: sparse.csr_array, chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Estimate each worker's confusion matrix and the true labels in turn (Dawid and Skene, 1979)."""
    for _ in range(_MOST_ROUNDS):
        before = chances
        chances = _chances_of_labels(said, _confusion_matrices(said, before), before.mean(axis=0))
        if np.abs(chances - before).mean() < _SETTLED:
            break
    return chances


def _confusion_matrices(said: sparse.csr_array, chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """A matrix starts as the whole crowd's, so that a worker with few answers is not taken to be perfect."""
    labels = chances.shape[1]
    counts = (said.T @ chances).reshape(-1, labels, labels)  # by worker, answer and truth
    crowd = counts.sum(axis=0) + np.eye(labels) + _SMOOTHING
    counts += _PRIOR_ANSWERS * crowd / crowd.sum(axis=0)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _chances_of_labels(
    said: sparse.csr_array, confusion: NDArray[np.float64], priors: NDArray[np.float64]
) -> NDArray[np.float64]:
    logs = said @ np.log(confusion).reshape(-1, len(priors)) + np.log(priors + _LEAST_PRIOR)
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _numbered(values: Sequence[Task]) -> tuple[list[Task], NDArray[np.intp]]:
    """Return the distinct values, and each value's index among them."""
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))
