"""Split labelled posts into a pool and a test set, and run the experiments over several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pssa_core.bert.vectors import Vectors
from pssa_core.experiments.bench import Bench
from pssa_core.experiments.results import Measurement, Results
from pssa_core.experiments.trial import Trial
from pssa_core.learning.examples import Example, document_numbers, having, unlike, weights_of
from pssa_core.learning.training import Task
from pssa_core.morphology import Analyzer
from pssa_core.plan import OPINION_CUES, PAPER_BUDGET
from pssa_core.pool import Pool
from pssa_core.simulation import Simulation

SEEDS = 5
_BUDGET_SHARE = 0.3  # of the pool. With much more, every plan would draw the same posts.
_TEST_SHARE = 0.25  # of the posts, where there is no sample to test on

Positions = NDArray[np.intp]  # among a study's examples


@dataclass(frozen=True)
class _Split:
    test: Sequence[Example]
    test_weights: NDArray[np.float64]
    rest: Positions  # the examples that a model can fairly learn from
    pool: Positions  # those among them that the plans draw from


@dataclass(frozen=True)
class Study:
    """`sample` is a random one of the pool. Without it, each seed tests on a random quarter of the posts."""

    examples: Sequence[Example]
    domains: Sequence[str]
    rare_labels: Sequence[str]
    dictionary: Sequence[str]
    sample: Sequence[Example] = ()
    budget: int | None = None  # It follows from the pool's size unless it is given.
    first_seed: int = 0
    seeds: int = SEEDS
    analyzer: Analyzer = field(default_factory=Analyzer)
    encoder: Vectors | None = None  # adds the BERT plans and model
    cues: Sequence[str] = OPINION_CUES

    def run(self, report: Callable[[float], None] = lambda progress: None) -> Results:
        measurements = []
        for seeds_done in range(self.seeds):
            seed = self.first_seed + seeds_done
            split = self._split(np.random.default_rng(seed))
            experiments = self._trial(split, seed).experiments()
            for experiments_done, rows in enumerate(experiments):
                for cell, figures in rows:
                    measurements.append(Measurement(cell, seed, figures))
                    report((seeds_done + experiments_done / len(experiments)) / self.seeds)
        return Results(measurements, self._setting(split))

    @cached_property
    def _rare(self) -> NDArray[np.bool_]:
        return Task(self.examples, self.rare_labels).classes()

    @cached_property
    def _weights(self) -> NDArray[np.float64]:
        return weights_of(self.examples)

    @cached_property
    def _is_enriched(self) -> bool:
        """Return whether a plan drew the examples, so that they hold more rare posts than the pool."""
        return not np.allclose(self._weights, self._weights[0])

    @cached_property
    def _tests_on_sample(self) -> bool:
        """Return whether the sample has enough posts of both classes."""
        return Task(self.sample, self.rare_labels).can_be_learned()

    def _split(self, generator: np.random.Generator) -> _Split:
        # Sorting by one random number for each document keeps its sentences together.
        keys = generator.random(len(self._rare))[document_numbers(self.examples)]
        if self._tests_on_sample:
            test = self.sample
            test_weights = 1 / np.array([example.probability for example in test])
        else:
            tested = np.argsort(keys, kind="stable")[: int(_TEST_SHARE * len(keys))]
            test = self._at(tested)
            test_weights = self._weights[tested]
        rest = self._apart_from(test)
        Task(self._at(rest), self.rare_labels).classes()  # This refuses too few to learn from.
        if not self._is_enriched:
            return _Split(test, test_weights, rest, pool=rest)

        if self._tests_on_sample:  # It measures the pool far better than the blocks' few random picks do.
            prevalence = np.average(having(test, self.rare_labels), weights=test_weights)
        else:
            prevalence = np.average(self._rare[rest], weights=self._weights[rest])
        kept = _like_the_pool(self._rare[rest], self._weights[rest], float(prevalence), generator)
        return _Split(test, test_weights, rest, pool=rest[kept])

    def _apart_from(self, test: Sequence[Example]) -> Positions:
        """Return the examples that neither share a document with a test post nor resemble one."""
        documents = {example.document for example in test}
        elsewhere = np.array([example.document not in documents for example in self.examples])
        return np.flatnonzero(elsewhere & unlike(self.examples, {example.text for example in test}))

    def _trial(self, split: _Split, seed: int) -> Trial:
        posts = self._at(split.pool)
        pool = Pool.of([post.text for post in posts], [self.domains[at] for at in split.pool], self.analyzer)
        simulation = Simulation(
            pool=pool,
            labels=[post.labels for post in posts],
            rare_labels=self.rare_labels,
            dictionary=self.dictionary,
            budget=self._budget(split),
            seed=seed,
            all_stages=True,
            cues=self.cues,
            encoder=self.encoder,
        )
        unseen = {example.text for example in split.test}
        task = Task([], self.rare_labels, seed, pool, unseen, self.analyzer, encoder=self.encoder)
        really_drawn = self._at(split.rest) if self._is_enriched else []
        return Trial(simulation, Bench(task, split.test, split.test_weights), really_drawn)

    def _budget(self, split: _Split) -> int:
        return self.budget or max(1, min(PAPER_BUDGET, round(_BUDGET_SHARE * len(split.pool))))

    def _setting(self, split: _Split) -> dict[str, object]:
        """Return what the report says about the data. One seed's split stands for all."""
        return {
            "posts": len(self.examples),
            "labels": list(self.rare_labels),
            "pool": len(split.pool),
            "prevalence": float(self._rare[split.pool].mean()),
            "budget": min(self._budget(split), len(split.pool)),
            "test": len(split.test),
            "on_sample": self._tests_on_sample,
            "enriched": self._is_enriched,
            "entries": len(self.dictionary),
            "seeds": self.seeds,
            "first_seed": self.first_seed,
        }

    def _at(self, positions: Positions) -> list[Example]:
        return [self.examples[at] for at in positions.tolist()]


def _like_the_pool(
    rare: NDArray[np.bool_], weights: NDArray[np.float64], prevalence: float, generator: np.random.Generator
) -> NDArray[np.intp]:
    """Return the most posts that have the pool's share of the rare class.

    Those that stand for more posts of the pool are the likelier to stay.
    """
    order = np.argsort(generator.exponential(size=len(rare)) / weights)
    size = min(rare.sum() / prevalence, (~rare).sum() / (1 - prevalence))
    positives = order[rare[order]][: round(size * prevalence)]
    negatives = order[~rare[order]][: round(size * (1 - prevalence))]
    return np.sort(np.concatenate([positives, negatives]))
