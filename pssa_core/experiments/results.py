"""What the experiments measured, and whether that bears the paper out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from pssa_core.errors import gettext_noop

FEWEST_SEEDS = 3  # for a verdict


class Cell(NamedTuple):
    """A row of one experiment's table."""

    experiment: str  # 1, 2-1, 2-2, 3-1 or 3-2
    arm: str  # random, paper, adaptive, drawn, k-means, hits or unfiltered
    part: str  # the stage, the filter, k, or "half" or "all" of the budget
    form: str = ""  # of the paper's model, or "fast"


class _Claim(NamedTuple):
    """The paper found `figure` to be higher in some cells than in others."""

    text: str
    figure: str
    better: tuple[str, ...]  # the first fields of those cells
    worse: tuple[str, ...]


class Measurement(NamedTuple):
    cell: Cell
    seed: int
    figures: dict[str, float]  # no model's where the posts were too few to train on


@dataclass(frozen=True)
class Summary:
    cell: Cell
    seeds: int  # that gave its last figure
    mean: dict[str, float]
    deviation: dict[str, float]


@dataclass(frozen=True)
class Finding:
    """One of the paper's findings, as a difference that it found to be positive."""

    claim: str
    difference: float | None
    margin: float | None  # half of the 95% interval over the seeds
    seeds: int  # that had enough posts for every row compared

    @property
    def verdict(self) -> str:
        if self.difference is None or self.margin is None:
            return "untested"
        if abs(self.difference) <= self.margin:
            return "unclear"
        return "holds" if self.difference > 0 else "reversed"


@dataclass(frozen=True)
class Results:
    measurements: list[Measurement]
    setting: dict[str, object]

    def summaries(self, experiment: str) -> Iterator[Summary]:
        values: dict[Cell, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for cell, _, figures in self.measurements:
            if cell.experiment == experiment:
                for name, value in figures.items():
                    values[cell][name].append(value)
        for cell, lists in values.items():
            mean = {name: float(np.mean(own)) for name, own in lists.items()}
            deviation = {name: _deviation(own) for name, own in lists.items()}
            yield Summary(cell, min(map(len, lists.values())), mean, deviation)

    def findings(self) -> list[Finding]:
        return [self._compare(claim) for claim in _CLAIMS]

    def _compare(self, claim: _Claim) -> Finding:
        """Compare seed by seed, since a seed's arms share their test posts."""
        first = self._by_seed(claim.figure, claim.better)
        second = self._by_seed(claim.figure, claim.worse)
        differences = [first[seed] - second[seed] for seed in first if seed in second]
        if len(differences) < FEWEST_SEEDS:
            return Finding(claim.text, None, None, len(differences))
        error = np.std(differences, ddof=1) / np.sqrt(len(differences))
        margin = float(stdtrit(len(differences) - 1, 0.975) * error)
        return Finding(claim.text, float(np.mean(differences)), margin, len(differences))

    def _by_seed(self, figure: str, start: Sequence[str]) -> dict[int, float]:
        """Return each seed's mean over the cells that start so, for the paper's own models.

        A seed that lacks the figure in any of those cells is left out.
        """
        rows = defaultdict(list)
        for cell, seed, figures in self.measurements:
            if cell[: len(start)] == start and cell.form not in ("fast", "bert"):
                rows[seed].append(figures)
        return {
            seed: float(np.mean([figures[figure] for figures in own]))
            for seed, own in rows.items()
            if all(figure in figures for figures in own)
        }


def _deviation(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else 0.0


def mean_figures(runs: Iterable[dict[str, float]]) -> dict[str, float]:
    each = list(runs)
    return {name: float(np.mean([run[name] for run in each])) for name in each[0]}


_CLAIMS = [
    _Claim(
        gettext_noop("1: PSSA draws more opinions than random sampling (ratio)"),
        figure="ratio",
        better=("1", "paper", "all"),
        worse=("1", "random", "all"),
    ),
    _Claim(
        gettext_noop("2-1: With half of the posts (the rows marked ½), PSSA beats random sampling (F1)"),
        figure="f1",
        better=("2-1", "paper", "half"),
        worse=("2-1", "random", "half"),
    ),
    _Claim(
        gettext_noop("2-1: With all of the posts, PSSA beats random sampling (F1)"),
        figure="f1",
        better=("2-1", "paper", "all"),
        worse=("2-1", "random", "all"),
    ),
    _Claim(
        gettext_noop("2-1: On all of PSSA's data, the cost-sensitive SVM beats the normal one (F1)"),
        figure="f1",
        better=("2-1", "paper", "all", "cost-sensitive"),
        worse=("2-1", "paper", "all", "normal"),
    ),
    _Claim(
        gettext_noop("2-2: PSSA draws more opinions than k-means sampling (ratio)"),
        figure="ratio",
        better=("2-2", "paper"),
        worse=("2-2", "k-means"),
    ),
    _Claim(
        gettext_noop("2-2: PSSA beats k-means sampling (F1)"),
        figure="f1",
        better=("2-2", "paper"),
        worse=("2-2", "k-means"),
    ),
    _Claim(
        gettext_noop("3-1: With balanced classes, filter 1 does better than no filter (F1)"),
        figure="f1",
        better=("3-1", "hits", "1"),
        worse=("3-1", "unfiltered", "1"),
    ),
    _Claim(
        gettext_noop("3-1: With balanced classes, filter 2 does harm (F1)"),
        figure="f1",
        better=("3-1", "unfiltered", "2"),
        worse=("3-1", "hits", "2"),
    ),
    _Claim(
        gettext_noop("3-1: With balanced classes, filter 3 does harm (F1)"),
        figure="f1",
        better=("3-1", "unfiltered", "3"),
        worse=("3-1", "hits", "3"),
    ),
    _Claim(
        gettext_noop("3-2: Without balancing, filter 1 beats no filter (F1)"),
        figure="f1",
        better=("3-2", "hits", "1"),
        worse=("3-2", "unfiltered", "1"),
    ),
    _Claim(
        gettext_noop("3-2: Without balancing, filter 2 beats no filter (F1)"),
        figure="f1",
        better=("3-2", "hits", "2"),
        worse=("3-2", "unfiltered", "2"),
    ),
    _Claim(
        gettext_noop("3-2: Without balancing, filter 3 beats no filter (F1)"),
        figure="f1",
        better=("3-2", "hits", "3"),
        worse=("3-2", "unfiltered", "3"),
    ),
]
