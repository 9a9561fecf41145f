"""How far annotators agree. Each array has a value for each answer."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]


def in_first_round(items: Numbers, valid: NDArray[np.bool_], votes: Numbers) -> NDArray[np.bool_]:
    """Which answers came before their item had `votes` valid ones. They are sorted by item, then by time."""
    valid_before: Numbers = np.cumsum(valid) - valid
    return np.asarray(valid_before - valid_before[np.searchsorted(items, items)] < votes)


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
    """For each worker, the share of the others' answers to the same items that equal theirs."""
    same, others = _others_with(items * (answers.max(initial=0) + 1) + answers), _others_with(items)
    names, own = np.unique(workers, return_inverse=True)
    totals = zip(names.tolist(), np.bincount(own, same), np.bincount(own, others), strict=True)
    return {name: float(agreed / compared) for name, agreed, compared in totals if compared}


def _others_with(keys: Numbers) -> Numbers:
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[groups] - 1
