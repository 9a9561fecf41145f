"""How far annotators agree. Each array has a value for each answer."""

import krippendorff
import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]


def in_first_round(items: Numbers, valid: NDArray[np.bool_], votes: Numbers) -> NDArray[np.bool_]:
    """Which answers came before their item had `votes` valid ones. They are sorted by item, then by time."""
    valid_before: Numbers = np.cumsum(valid) - valid
    return np.asarray(valid_before - valid_before[np.searchsorted(items, items)] < votes)


def alpha(items: Numbers, chosen: NDArray[np.bool_]) -> float | None:
    """Krippendorff's alpha for a yes or no. None without two answers to one item, or with no variety."""
    _, units = np.unique(items, return_inverse=True)
    counts = np.column_stack([np.bincount(units, chosen), np.bincount(units, ~chosen)])
    counts = counts[counts.sum(axis=1) > 1]
    if not counts.any(axis=0).all():
        return None
    return float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))


def agreement_with_others(items: Numbers, workers: Numbers, answers: Numbers) -> dict[int, float]:
    """For each worker, the share of the others' answers to the same items that equal theirs."""
    same, others = _others_with(items * (answers.max(initial=0) + 1) + answers), _others_with(items)
    names, own = np.unique(workers, return_inverse=True)
    totals = zip(names.tolist(), np.bincount(own, same), np.bincount(own, others), strict=True)
    return {name: float(agreed / compared) for name, agreed, compared in totals if compared}


def _others_with(keys: Numbers) -> Numbers:
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return sizes[groups] - 1
