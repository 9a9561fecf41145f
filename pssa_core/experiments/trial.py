"""The five experiments, for one seed."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.experiments.bench import Bench, UnderSample
from pssa_core.experiments.clusters import cluster_sample, cluster_under_sample
from pssa_core.experiments.results import Cell
from pssa_core.learning.examples import Example, having
from pssa_core.learning.kinds import Form
from pssa_core.learning.paper import Projection, random_under_sample
from pssa_core.plan import PAPER_BUDGET, PAPER_STAGES
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Stratum
from pssa_core.simulation import BERT_PLANS, PLANS, Simulation

CLUSTERS = (2, 3, 5)
_SVM = [form.value for form in Form]
_MOST_CLUSTERED = 3 * PAPER_BUDGET  # a random part of a larger pool, which has the same clusters

Rows = Iterator[tuple[Cell, dict[str, float]]]


class Trial:
    """`drawn` are posts that a real plan drew, if that is where the labels come from."""

    def __init__(self, simulation: Simulation, bench: Bench, drawn: Sequence[Example]) -> None:
        self._simulation, self._bench = simulation, bench
        self._generator = np.random.default_rng(simulation.seed)
        texts = (text for corpus in simulation.pool.corpora for text in corpus)
        self._posts = list(map(Example, texts, simulation.labels))
        self._half = max(1, min(simulation.budget, len(self._posts)) // 2)
        self._models = ["fast", "bert"] if simulation.encoder else ["fast"]
        self._blocks = {
            plan: list(simulation.blocks(plan))
            for plan in (*PLANS, *(BERT_PLANS if simulation.encoder else ()))
        }
        self._arms = {
            plan: [
                each for number, block in enumerate(blocks, 1) for each in simulation.examples(number, block)
            ]
            for plan, blocks in self._blocks.items()
        } | ({"drawn": list(drawn)} if drawn else {})
        self._halves = {plan: self._some(self._arms[plan], self._half) for plan in self._blocks}

    def experiments(self) -> list[Rows]:
        return [self._ratios(), self._against_random(), self._against_clusters(), self._filters()]

    def _ratios(self) -> Rows:
        """The other plans are cut where the paper's stages end."""
        ends = np.cumsum([0, *map(len, self._blocks["paper"])])
        for arm, examples in self._arms.items():
            for stage in range(1, len(ends) if arm != "drawn" else 0):
                yield Cell("1", arm, str(stage)), self._bench.counts(examples[ends[stage - 1] : ends[stage]])
            yield Cell("1", arm, "all"), self._bench.counts(examples)

    def _against_random(self) -> Rows:
        for part, arms in (("half", self._halves), ("all", self._arms)):
            for arm, examples in arms.items():
                yield from self._run(Cell("2-1", arm, part), examples, [*_SVM, *self._models])

    def _against_clusters(self) -> Rows:
        seed, posts = self._simulation.seed, self._some(self._posts, _MOST_CLUSTERED)
        corpus = Corpus((post.text for post in posts), self._simulation.pool.analyzer)
        vectors = Projection.fit(corpus, seed).vectors(corpus)
        for arm, examples in self._halves.items():
            yield from self._run(
                Cell("2-2", arm, "half"), examples, _SVM, partial(cluster_under_sample, clusters=2)
            )
        for clusters in CLUSTERS:
            examples = [posts[at] for at in cluster_sample(vectors, self._half, clusters, seed)]
            under_sample = partial(cluster_under_sample, clusters=clusters)
            yield from self._run(Cell("2-2", "k-means", str(clusters)), examples, _SVM, under_sample)

    def _filters(self) -> Rows:
        simulation, pool = self._simulation, self._simulation.pool
        passed = {
            str(number): np.flatnonzero(
                pool.map(StageFilter(stage, simulation.dictionary, pool.analyzer).scores)
            )
            for number, stage in enumerate(PAPER_STAGES, 1)
        }
        learned = [
            pick.position
            for block in self._blocks["adaptive"]
            for pick in block
            if pick.stratum == Stratum.HIT
        ]
        for name, positions in (passed | {"adaptive": np.array(learned, np.intp)}).items():
            hits = self._some([self._posts[at] for at in positions], self._half)
            rare = having(hits, simulation.rare_labels)
            each_class = min(rare.sum(), (~rare).sum())
            for arm, source in (("hits", hits), ("unfiltered", self._posts)):
                yield from self._run(
                    Cell("3-1", arm, name), self._balanced(source, each_class), [Form.NORMAL.value]
                )
                forms = [Form.NORMAL.value, Form.COST_SENSITIVE.value]
                yield from self._run(Cell("3-2", arm, name), self._some(source, len(hits)), forms)

    def _run(
        self,
        cell: Cell,
        examples: Sequence[Example],
        forms: Sequence[str],
        sample: UnderSample = random_under_sample,
    ) -> Rows:
        for form, figures in self._bench.run(examples, forms, sample):
            yield cell._replace(form=form), figures

    def _balanced(self, examples: Sequence[Example], each_class: int) -> list[Example]:
        rare: NDArray[np.bool_] = having(examples, self._simulation.rare_labels)
        sides = ([examples[at] for at in np.flatnonzero(side).tolist()] for side in (rare, ~rare))
        return [example for side in sides for example in self._some(side, each_class)]

    def _some(self, examples: Sequence[Example], size: int) -> list[Example]:
        return [examples[at] for at in np.sort(self._generator.permutation(len(examples))[:size])]
