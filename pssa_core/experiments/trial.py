"""The paper's five experiments, for one seed."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, compress, pairwise

import numpy as np

from pssa_core.corpus import Corpus
from pssa_core.experiments.bench import Bench, UnderSample
from pssa_core.experiments.clusters import cluster_sample, cluster_under_sample
from pssa_core.experiments.results import Cell
from pssa_core.learning.examples import Example, having
from pssa_core.learning.kinds import Form
from pssa_core.learning.paper import Projection, random_under_sample
from pssa_core.plan import PAPER_BUDGET, PAPER_STAGES
from pssa_core.plans.registry import PLANS
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Stratum
from pssa_core.simulation import BERT_PLANS, Simulation

CLUSTERS = (2, 3, 5)
_SVM = [form.value for form in Form]
_MOST_CLUSTERED = 3 * PAPER_BUDGET  # a random part of a larger pool, which has the same clusters

Rows = Iterator[tuple[Cell, dict[str, float]]]


class Trial:
    """Each plan is an arm. So are `really_drawn`, the posts that a project drew, if the labels are its."""

    def __init__(self, simulation: Simulation, bench: Bench, really_drawn: Sequence[Example]) -> None:
        self._simulation = simulation
        self._bench = bench
        self._generator = np.random.default_rng(simulation.seed)
        texts = (text for corpus in simulation.pool.corpora for text in corpus)
        self._posts = list(map(Example, texts, simulation.labels))
        self._half = max(1, min(simulation.budget, len(self._posts)) // 2)
        self._models = ["fast", "bert"] if simulation.encoder else ["fast"]
        plans = [*PLANS, *BERT_PLANS] if simulation.encoder else list(PLANS)
        self._blocks = {plan: list(simulation.blocks(plan)) for plan in plans}
        self._arms = {plan: self._labelled_by(plan) for plan in plans}
        self._halves = {plan: self._some(self._arms[plan], self._half) for plan in plans}
        if really_drawn:
            self._arms["drawn"] = list(really_drawn)

    def experiments(self) -> list[Rows]:
        return [self._ratios(), self._against_random(), self._against_clusters(), self._filters()]

    def _labelled_by(self, plan: str) -> list[Example]:
        examples = []
        for number, block in enumerate(self._blocks[plan], 1):
            examples += self._simulation.examples(number, block)
        return examples

    def _ratios(self) -> Rows:
        """Yield each arm's ratio by stage. The other plans are cut where the paper's stages end."""
        ends = np.cumsum([0, *map(len, self._blocks["paper"])])
        for arm, examples in self._arms.items():
            if arm in self._blocks:
                for stage, (start, end) in enumerate(pairwise(ends), 1):
                    yield Cell("1", arm, str(stage)), self._bench.counts(examples[start:end])
            yield Cell("1", arm, "all"), self._bench.counts(examples)

    def _against_random(self) -> Rows:
        for part, arms in (("half", self._halves), ("all", self._arms)):
            for arm, examples in arms.items():
                yield from self._run(Cell("2-1", arm, part), examples, [*_SVM, *self._models])

    def _against_clusters(self) -> Rows:
        seed = self._simulation.seed
        posts = self._some(self._posts, _MOST_CLUSTERED)
        corpus = Corpus((post.text for post in posts), self._simulation.pool.analyzer)
        vectors = Projection.fit(corpus, seed).vectors(corpus)
        for arm, examples in self._halves.items():
            under_sample = partial(cluster_under_sample, clusters=CLUSTERS[0])
            yield from self._run(Cell("2-2", arm, "half"), examples, _SVM, under_sample)
        for clusters in CLUSTERS:
            examples = [posts[at] for at in cluster_sample(vectors, self._half, clusters, seed)]
            under_sample = partial(cluster_under_sample, clusters=clusters)
            yield from self._run(Cell("2-2", "k-means", str(clusters)), examples, _SVM, under_sample)

    def _filters(self) -> Rows:
        for name, positions in self._hits_by_filter().items():
            hits = self._some([self._posts[at] for at in positions], self._half)
            rare = having(hits, self._simulation.rare_labels)
            each_class = min(rare.sum(), (~rare).sum())
            for arm, source in (("hits", hits), ("unfiltered", self._posts)):
                balanced = self._balanced(source, each_class)
                yield from self._run(Cell("3-1", arm, name), balanced, [Form.NORMAL.value])
                unbalanced = self._some(source, len(hits))
                forms = [Form.NORMAL.value, Form.COST_SENSITIVE.value]
                yield from self._run(Cell("3-2", arm, name), unbalanced, forms)

    def _hits_by_filter(self) -> dict[str, list[int]]:
        """Return the positions that each of the paper's filters passes, and the adaptive plan's hits."""
        pool = self._simulation.pool
        hits = {}
        for number, stage in enumerate(PAPER_STAGES, 1):
            prefilter = StageFilter(stage, self._simulation.dictionary, pool.analyzer)
            hits[str(number)] = np.flatnonzero(pool.map(prefilter.scores)).tolist()
        picks = chain.from_iterable(self._blocks["adaptive"])
        hits["adaptive"] = [pick.position for pick in picks if pick.stratum == Stratum.HIT]
        return hits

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
        rare = having(examples, self._simulation.rare_labels)
        positives = self._some(list(compress(examples, rare)), each_class)
        negatives = self._some(list(compress(examples, ~rare)), each_class)
        return positives + negatives

    def _some(self, examples: Sequence[Example], size: int) -> list[Example]:
        """Return that many of the examples at random, in their own order."""
        return [examples[at] for at in np.sort(self._generator.permutation(len(examples))[:size])]
