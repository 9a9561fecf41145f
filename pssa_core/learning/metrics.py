"""Measure how well scores tell the rare class from the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pssa_core.estimation import Estimate, share

_CURVE_POINTS = 100
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Metrics:
    """A figure is None where it has no denominator, such as precision when nothing is called positive."""

    accuracy: Estimate | None
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None
    confusion: dict[str, int]  # numbers of posts, whatever their weights


def measure(truth: NDArray[np.bool_], called: NDArray[np.bool_], weights: Floats | None = None) -> Metrics:
    weights = np.ones(len(truth)) if weights is None else weights

    def right_among(rows: NDArray[np.bool_]) -> Estimate | None:
        return share((truth == called)[rows], weights[rows]) if weights[rows].sum() else None

    # F1 is 2J / (1 + J), where J is a plain share. So J's interval gives F1's.
    jaccard = right_among(truth | called)
    cells = {"tp": truth & called, "fp": ~truth & called, "fn": truth & ~called, "tn": ~truth & ~called}
    return Metrics(
        accuracy=right_among(np.ones(len(truth), bool)),
        precision=right_among(called),
        recall=right_among(truth),
        f1=jaccard and Estimate(*(2 * value / (1 + value) for value in jaccard)),
        confusion={name: int(rows.sum()) for name, rows in cells.items()},
    )


def precision_recall_curve(
    truth: NDArray[np.bool_], scores: Floats, weights: Floats
) -> list[tuple[float, float]]:
    """Return recall and precision as the threshold falls past each positive, or an even spread of them."""
    if not truth.any():
        return []
    thresholds = np.unique(scores[truth])[::-1]
    spread = np.linspace(0, len(thresholds) - 1, _CURVE_POINTS).round().astype(int)
    thresholds = thresholds[np.unique(spread)]
    found = np.array([weights[truth & (scores >= threshold)].sum() for threshold in thresholds])
    called = np.array([weights[scores >= threshold].sum() for threshold in thresholds])
    recall = found / weights[truth].sum()
    precision = found / called
    return list(zip(recall.tolist(), precision.tolist(), strict=True))
