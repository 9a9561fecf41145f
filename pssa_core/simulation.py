"""Run a plan on posts whose labels are known, revealing each only once it is drawn."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pssa_core.adaptive.sampler import AdaptivePlan, AdaptiveSampler
from pssa_core.adaptive.sizes import block_sizes
from pssa_core.bert import DEFAULT_ENCODER
from pssa_core.bert.stage import imitate
from pssa_core.bert.vectors import Vectors
from pssa_core.learning.examples import Example
from pssa_core.plan import OPINION_CUES, PAPER_TARGET, Filter, paper_sizes, paper_stages
from pssa_core.pool import Pool
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Pick, Stratum, block_seed, draw_stage
from pssa_core.stopping import Decision, stopping_check

PLANS = ("random", "paper", "adaptive")
BERT_PLANS = ("bert", "adaptive-bert")


@dataclass(frozen=True)
class Simulation:
    pool: Pool
    labels: Sequence[Collection[str]]  # of each post in the pool
    rare_labels: Sequence[str]
    dictionary: Sequence[str]
    budget: int
    seed: int
    target: float = PAPER_TARGET
    seed_words: Sequence[str] = ()
    all_stages: bool = False  # The paper's plan goes on even when it has reached the target.
    cues: Sequence[str] = OPINION_CUES
    encoder: Vectors | None = None  # for the BERT plans

    def blocks(self, plan: str) -> Iterator[list[Pick]]:
        if plan == "random":
            return self._random()
        encoder = (self.encoder or Vectors(DEFAULT_ENCODER)) if plan in BERT_PLANS else None
        return self._adaptive(encoder) if plan.startswith("adaptive") else self._paper(encoder)

    def examples(self, number: int, block: Sequence[Pick]) -> list[Example]:
        texts = self.pool.texts_at([pick.position for pick in block])
        return [
            Example(text, self.labels[pick.position], number, pick.probability)
            for text, pick in zip(texts, block, strict=True)
        ]

    def positives(self, block: Sequence[Pick]) -> int:
        return sum(not set(self.rare_labels).isdisjoint(self.labels[pick.position]) for pick in block)

    def _generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng(block_seed(self.seed, number))

    def _random(self) -> Iterator[list[Pick]]:
        size = min(self.budget, len(self.pool))
        positions = self._generator(1).choice(len(self.pool), size, replace=False).tolist()
        yield [Pick(at, Stratum.MISS, self.pool.domains[at], size / len(self.pool)) for at in positions]

    def _paper(self, encoder: Vectors | None) -> Iterator[list[Pick]]:
        stages = paper_stages(paper_sizes(self.budget), Filter.BERT if encoder else Filter.DICTIONARY)
        left, positives = np.ones(len(self.pool), bool), 0
        target = math.inf if self.all_stages else self.target
        for number, stage in enumerate(stages, 1):
            bert = (
                imitate(self.pool, stage, self.dictionary, encoder.encoder, self.seed).scores
                if encoder
                else None
            )
            scores = self.pool.map(StageFilter(stage, self.dictionary, self.pool.analyzer, bert=bert).scores)
            block = draw_stage(scores, self.pool.domains, left, stage, self._generator(number)).picks
            left[[pick.position for pick in block]] = False
            yield block
            positives += self.positives(block)
            counts = {"stages_left": len(stages) - number, "posts_left": int(left.sum())}
            if stopping_check(positives, int((~left).sum()), target=target, **counts) != Decision.CONTINUE:
                return

    def _adaptive(self, encoder: Vectors | None) -> Iterator[list[Pick]]:
        plan = AdaptivePlan(
            self.budget, self.target, self.rare_labels, self.dictionary, self.seed_words, self.cues, encoder
        )
        sampler, left = AdaptiveSampler(self.pool, plan), np.ones(len(self.pool), bool)
        examples: list[Example] = []
        for number, size in enumerate(block_sizes(self.budget), 1):
            if not left.any():
                return
            block = sampler.draw(size, left, np.flatnonzero(~left), examples, self._generator(number)).picks
            left[[pick.position for pick in block]] = False
            yield block
            examples += self.examples(number, block)
