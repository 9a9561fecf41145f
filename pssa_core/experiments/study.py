"""Split labelled posts into a pool and a test set, and run the experiments over several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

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


@dataclass(frozen=True)
class Study:
    """`sample` is a random one of the pool. Without it, each seed tests on a random quarter of the posts."""

    examples: Sequence[Example]
    domains: Sequence[str]
    rare_labels: Sequence[str]
    dictionary: Sequence[str]
    sample: Sequence[Example] = ()
    budget: int | None = None
    first_seed: int = 0
    seeds: int = SEEDS
    analyzer: Analyzer = field(default_factory=Analyzer)
    encoder: Vectors | None = None  # adds the BERT plans and model
    cues: Sequence[str] = OPINION_CUES

    def run(self, report: Callable[[float], None] = lambda progress: None) -> Results:
        rare, weights = Task(self.examples, self.rare_labels).classes(), weights_of(self.examples)
        enriched = not np.allclose(weights, weights[0])
        on_sample = Task(self.sample, self.rare_labels).can_be_learned()  # It has enough of both classes.
        measurements, names = [], document_numbers(self.examples)
        for done, seed in enumerate(range(self.first_seed, self.first_seed + self.seeds)):
            generator = np.random.default_rng(seed)
            order = np.argsort(
                generator.random(len(rare))[names], kind="stable"
            )  # with each document together
            tested = order[: 0 if on_sample else len(order) // 4]
            test = self.sample if on_sample else [self.examples[at] for at in tested]
            unseen = {example.text for example in test}
            documents = {example.document for example in test}
            elsewhere = np.array([each.document not in documents for each in self.examples])
            rest = np.flatnonzero(elsewhere & unlike(self.examples, unseen))
            drawn = [self.examples[at] for at in rest.tolist()]
            Task(drawn, self.rare_labels).classes()
            test_weights = 1 / np.array([each.probability for each in test]) if on_sample else weights[tested]
            # A random sample measures the pool far better than the blocks' few random picks do.
            marks, stand_for = (
                (having(test, self.rare_labels), test_weights) if on_sample else (rare[rest], weights[rest])
            )
            prevalence = float(np.average(marks, weights=stand_for))
            kept = (
                rest[_like_the_pool(rare[rest], weights[rest], prevalence, generator)] if enriched else rest
            )
            posts = [self.examples[at] for at in kept]
            pool = Pool.of([post.text for post in posts], [self.domains[at] for at in kept], self.analyzer)
            budget = self.budget or max(1, min(PAPER_BUDGET, round(_BUDGET_SHARE * len(pool))))
            labels = [post.labels for post in posts]
            simulation = Simulation(
                pool,
                labels,
                self.rare_labels,
                self.dictionary,
                budget,
                seed,
                all_stages=True,
                cues=self.cues,
                encoder=self.encoder,
            )
            bench = Bench(
                Task([], self.rare_labels, seed, pool, unseen, self.analyzer, encoder=self.encoder),
                test,
                test_weights,
            )
            experiments = Trial(simulation, bench, drawn if enriched else []).experiments()
            for number, rows in enumerate(experiments):
                for cell, figures in rows:
                    measurements.append(Measurement(cell, seed, figures))
                    report((done + number / len(experiments)) / self.seeds)
        setting = {
            "posts": len(rare),
            "labels": list(self.rare_labels),
            "pool": len(pool),
            "prevalence": float(rare[kept].mean()),
            "budget": min(budget, len(pool)),
            "test": len(test),
            "on_sample": bool(on_sample),
            "enriched": enriched,
            "entries": len(self.dictionary),
            "seeds": self.seeds,
            "first_seed": self.first_seed,
        }
        return Results(measurements, setting)


def _like_the_pool(
    rare: NDArray[np.bool_], weights: NDArray[np.float64], prevalence: float, generator: np.random.Generator
) -> NDArray[np.intp]:
    """The most posts that have the pool's share of the rare class. Those that stand for more stay first."""
    order = np.argsort(generator.exponential(size=len(rare)) / weights)
    size = min(rare.sum() / prevalence, (~rare).sum() / (1 - prevalence))
    sides = [
        order[rare[order]][: round(size * prevalence)],
        order[~rare[order]][: round(size * (1 - prevalence))],
    ]
    return np.sort(np.concatenate(sides))
