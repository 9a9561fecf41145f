"""Run a plan on posts whose labels are known, revealing each only once it is drawn."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pssa_core.bert import DEFAULT_ENCODER
from pssa_core.bert.stage import imitate
from pssa_core.bert.vectors import Vectors
from pssa_core.estimation import Share
from pssa_core.learning.examples import Example, having
from pssa_core.plan import OPINION_CUES, PAPER_TARGET, Filter, Stage, paper_sizes, paper_stages
from pssa_core.plans.base import Plan, Settings, Tally
from pssa_core.plans.loop import DrawnBlock, draw_next
from pssa_core.plans.registry import PLANS
from pssa_core.plans.situation import Situation
from pssa_core.pool import Pool
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Pick
from pssa_core.stopping import Decision

BERT_PLANS = {"bert": "paper", "adaptive-bert": "adaptive"}  # Each runs that plan with an encoder.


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
    evaluation_size: int = 0

    def run(self, plan_name: str) -> Iterator[DrawnBlock]:
        """Yield the blocks of one of `PLANS` or `BERT_PLANS`, each with the sample that is drawn with it."""
        encoder = None
        if plan_name in BERT_PLANS:
            encoder = self.encoder or Vectors(DEFAULT_ENCODER)
            plan_name = BERT_PLANS[plan_name]
        settings = self._settings(Filter.BERT if encoder else Filter.DICTIONARY)
        plan = PLANS[plan_name](settings)
        situation = self._at_the_start(settings.stages, encoder)
        while isinstance(block := draw_next(plan, situation), DrawnBlock):
            yield block
            situation.examples += self.examples(block.number, block.draw.picks)
            if not self._goes_on(plan, situation):
                return

    def blocks(self, plan_name: str) -> Iterator[list[Pick]]:
        """Yield only the posts of each block."""
        return (block.draw.picks for block in self.run(plan_name))

    def examples(self, number: int, block: Sequence[Pick]) -> list[Example]:
        texts = self.pool.texts_at([pick.position for pick in block])
        return [
            Example(text, self.labels[pick.position], number, pick.probability)
            for text, pick in zip(texts, block, strict=True)
        ]

    def share(self, picks: Sequence[Pick]) -> Share:
        """Return how many of the picks are in the rare class."""
        rare_labels = set(self.rare_labels)
        positives = sum(1 for pick in picks if rare_labels.intersection(self.labels[pick.position]))
        return Share(positives, len(picks))

    def _settings(self, prefilter: Filter) -> Settings:
        return Settings(
            budget=self.budget,
            target=self.target,
            rare_labels=self.rare_labels,
            seed=self.seed,
            evaluation_size=self.evaluation_size,
            stages=paper_stages(paper_sizes(self.budget), prefilter),
        )

    def _at_the_start(self, stages: Sequence[Stage], encoder: Vectors | None) -> Situation:
        return Situation(
            pool=self.pool,
            left=np.ones(len(self.pool), bool),
            in_blocks=np.zeros(len(self.pool), bool),
            unsampled=np.ones(len(self.pool), bool),
            dictionary=self.dictionary,
            seed_words=self.seed_words,
            cues=self.cues,
            encoder=encoder,
            stage_filter=lambda index: self._stage_filter(stages[index], encoder),
        )

    def _stage_filter(self, stage: Stage, encoder: Vectors | None) -> StageFilter:
        bert = None
        if encoder:
            bert = imitate(self.pool, stage, self.dictionary, encoder.encoder, self.seed).scores
        return StageFilter(stage, self.dictionary, self.pool.analyzer, bert=bert)

    def _goes_on(self, plan: Plan, situation: Situation) -> bool:
        tally = Tally(
            blocks=situation.blocks_drawn,
            positives=int(having(situation.examples, self.rare_labels).sum()),
            labelled=len(situation.examples),
            posts_left=int(situation.left.sum()),
        )
        decision = plan.decide(tally)
        if decision == Decision.TARGET_REACHED:
            return self.all_stages
        return decision == Decision.CONTINUE
