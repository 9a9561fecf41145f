"""Train on some posts and test on the rest, as each row of the paper's tables does."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.experiments.results import mean_figures
from pssa_core.learning.examples import Example, having
from pssa_core.learning.kinds import Form, Kind
from pssa_core.learning.metrics import measure
from pssa_core.learning.model import train_model
from pssa_core.learning.paper import Floats, Projection, machines, random_under_sample
from pssa_core.learning.training import Task

UnderSample = Callable[[Floats, NDArray[np.bool_], int], NDArray[np.intp]]


@dataclass(frozen=True)
class Bench:
    task: Task  # with no examples yet
    test: Sequence[Example]
    weights: Floats  # of the test posts

    def counts(self, examples: Sequence[Example]) -> dict[str, float]:
        rare = having(examples, self.task.labels)
        if not examples:
            return {"posts": 0}
        return {"posts": len(examples), "ratio": float(rare.mean())}

    def run(
        self,
        examples: Sequence[Example],
        forms: Sequence[str],
        under_sample: UnderSample = random_under_sample,
    ) -> Iterator[tuple[str, dict[str, float]]]:
        """Yield each form's figures. Its time is that of training and predicting, as in the paper."""
        task = replace(self.task, examples=examples)
        counts = self.counts(examples)
        if not task.can_be_learned():
            yield from ((form, counts) for form in forms)
            return
        start = time.perf_counter()
        corpus = task.corpus()
        projection = Projection.fit(corpus, task.seed)
        vectors = projection.vectors(corpus)
        tested = projection.vectors(self._corpus)
        projecting = time.perf_counter() - start
        for form in forms:
            start = time.perf_counter()
            if form in tuple(Kind):
                calls = [train_model(task, Kind(form)).scores(self._corpus) >= 0.5]
                seconds = time.perf_counter() - start
            else:
                fitted = machines(vectors, task.classes(), Form(form), task.seed, under_sample)
                calls = [machine.predict(tested) for machine, _ in fitted]
                seconds = projecting + (time.perf_counter() - start) / len(calls)
            yield form, {**counts, **mean_figures(map(self._figures, calls)), "seconds": seconds}

    @cached_property
    def _corpus(self) -> Corpus:
        return Corpus((example.text for example in self.test), self.task.analyzer)

    def _figures(self, called: NDArray[np.bool_]) -> dict[str, float]:
        metrics = measure(having(self.test, self.task.labels), called, self.weights)
        estimates = {name: getattr(metrics, name) for name in ("accuracy", "precision", "recall", "f1")}
        return {name: estimate.value if estimate else 0 for name, estimate in estimates.items()}
