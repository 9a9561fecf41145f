"""Sampling evenly from k-means clusters, which needs no knowledge of the rare class."""

import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from pssa_core.learning.paper import Floats


def cluster_sample(vectors: Floats, size: int, clusters: int, seed: int) -> NDArray[np.intp]:
    """Return `size` rows, which the clusters take turns to give at random while they have any."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer distinct rows than k
        members = KMeans(min(clusters, len(vectors)), random_state=seed).fit_predict(vectors)
    generator = np.random.default_rng(seed)
    turn = np.empty(len(vectors))
    for cluster in np.unique(members):
        turn[members == cluster] = generator.permutation((members == cluster).sum())
    return np.argsort(turn, kind="stable")[:size]


def cluster_under_sample(
    vectors: Floats, classes: NDArray[np.bool_], seed: int, clusters: int
) -> NDArray[np.intp]:
    """Return all of the smaller class, and as many of the larger, evenly from its clusters."""
    smaller, larger = sorted([np.flatnonzero(classes), np.flatnonzero(~classes)], key=len)
    return np.concatenate([smaller, larger[cluster_sample(vectors[larger], len(smaller), clusters, seed)]])
