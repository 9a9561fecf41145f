"""Measure how far annotators agree. Each array has a value for each answer."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]


def in_first_round(items: Numbers, valid: NDArray[np.bool_], votes: Numbers) -> NDArray[np.bool_]:
    """Return which answers came before their item had `votes` valid ones. Sort by item, then time, first."""
    valid_before: Numbers = np.cumsum(valid) - valid
    first_of_item = np.searchsorted(items, items)
    return np.asarray(valid_before - valid_before[first_of_item] < votes)


def alpha(items: Numbers, chosen: NDArray[np.bool_]) -> float | None:
    """Return Krippendorff's alpha for a yes or no, or None without two answers to one item or any variety.

    alpha = 1 - (n - 1) * sum(yes * no / (yes + no - 1)) / (sum(yes) * sum(no))

    The sums are over the items that have two answers or more, and n is the number of their answers.
    See Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
    """
    _, units, sizes = np.unique(items, return_inverse=True, return_counts=True)
    is_paired = sizes > 1
    answers = sizes[is_paired]
    yes = np.bincount(units, chosen)[is_paired]
    no = answers - yes
    if not yes.any() or not no.any():
        return None
    observed_disagreement = np.sum(yes * no / (answers - 1))
    expected_disagreement = yes.sum() * no.sum() / (answers.sum() - 1)
    return float(1 - observed_disagreement / expected_disagreement)


def agreement_with_others(items: Numbers, workers: Numbers, answers: Numbers) -> dict[int, float]:
    """Return, for each worker, the share of the others' answers to the same items that equal theirs."""
    item_and_answer = items * (answers.max(initial=0) + 1) + answers
    names, worker_of_answer = np.unique(workers, return_inverse=True)
    same = np.bincount(worker_of_answer, _others_with(item_and_answer))
    others = np.bincount(worker_of_answer, _others_with(items))
    totals = zip(names.tolist(), same, others, strict=True)
    return {name: float(agreed / compared) for name, agreed, compared in totals if compared}


def _others_with(keys: Numbers) -> Numbers:
    """Return, for each answer, how many others have the same key."""
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[groups] - 1
