"""Turn a model's margins into chances in the pool, and find the threshold with the best F1 there."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

FOLDS = 5
_C = 100  # The curve is hardly regularised.
_LEAST_SLOPE = 0.1
_NEARLY_THE_BEST = 0.98  # of the best F1
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Calibration:
    slope: float
    offset: float
    threshold: float  # a margin

    def chances(self, margins: Floats) -> Floats:
        return np.asarray(expit(self.slope * margins + self.offset))

    def scores(self, margins: Floats) -> Floats:
        """Return scores that are a half at the threshold, like every prefilter's."""
        return np.asarray(expit(self.slope * (margins - self.threshold)))


def stratified_folds(classes: NDArray[np.bool_], generator: np.random.Generator) -> NDArray[np.intp]:
    order = np.lexsort((generator.random(len(classes)), classes))
    return np.argsort(order) % FOLDS


def calibrate(
    held_out: Floats,
    classes: NDArray[np.bool_],
    weights: Floats,
    rest: Floats,
    rest_weight: float = 1,
    caution: float = 0.5,
) -> Calibration:
    """Fit to `held_out`, the labelled posts' margins, and to `rest`, those of any unlabelled ones.

    The pool's F1 at each threshold is worked out from the labels where there are any, and from chances
    elsewhere. Without the rest of the pool, the labelled posts stand for it by their weights. Among the
    thresholds that are about the best, `caution` runs from the lowest (0) to the highest (1).
    """
    slope, offset = _logistic_curve(held_out, classes, weights)
    if len(rest):
        margins = np.concatenate([held_out, rest])
        counts = np.repeat([1, rest_weight], [len(held_out), len(rest)])
        chances = np.concatenate([classes.astype(float), expit(slope * rest + offset)])
    else:
        margins = held_out
        counts = weights
        chances = (classes + expit(slope * held_out + offset)) / 2
    return Calibration(slope, offset, _best_threshold(margins, chances, counts, caution))


def _logistic_curve(margins: Floats, classes: NDArray[np.bool_], weights: Floats) -> tuple[float, float]:
    """Return the slope and the offset that turn a margin into log odds."""
    from sklearn.linear_model import LogisticRegression  # It is slow to import, and scoring does not need it.

    # Full weights let a few random picks decide the curve, and none leave it as rich as the sample.
    damped = np.sqrt(weights)
    curve = LogisticRegression(C=_C).fit(margins[:, None], classes, sample_weight=damped / damped.mean())
    slope = float(curve.coef_[0, 0])
    if slope < _LEAST_SLOPE:  # The labels are too few to show that the model ranks well. It still knows best.
        return 1.0, 0.0
    return slope, float(curve.intercept_[0])


def _best_threshold(margins: Floats, chances: Floats, counts: Floats, caution: float) -> float:
    order = np.argsort(-margins)
    found = np.cumsum((chances * counts)[order])
    called = np.cumsum(counts[order])
    f1 = 2 * found / (called + found[-1])
    # The top of the curve is flat and noisy, so the middle of it is safer than its highest point.
    near_best = margins[order][f1 >= _NEARLY_THE_BEST * f1.max()]
    return float(np.quantile(near_best, caution))
