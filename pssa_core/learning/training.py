"""What every kind of model is given, and what it gives back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.examples import Example, corpus_of, having, unlike
from pssa_core.morphology import Analyzer
from pssa_core.pool import Pool

FEWEST_OF_A_CLASS = 5


@dataclass(frozen=True)
class Task:
    """The rare class is any of `labels`. `unseen` are test texts, which even the pool must not lend."""

    examples: Sequence[Example]
    labels: Sequence[str]
    seed: int = 0
    pool: Pool | None = None
    unseen: Collection[str] = frozenset()
    analyzer: Analyzer = field(default_factory=Analyzer)
    carry: bool = True  # of time expressions into later sentences, for the future models
    encoder: "Extra | None" = None  # for the `bert` model

    def corpus(self) -> Corpus:
        return corpus_of(self.examples, self.analyzer)

    def for_a_fair_test(self) -> "Task":
        """The same, without the examples that are nearly the same as an `unseen` text."""
        fair = replace(self, examples=list(compress(self.examples, unlike(self.examples, self.unseen))))
        if self.can_be_learned() and not fair.can_be_learned():
            raise InputError(
                gettext_noop(
                    "%(twins)s of the %(posts)s labelled posts are nearly the same as a post of the "
                    "evaluation sample, so a model cannot both learn from them and be tested. The rest are "
                    "too few to train on. Label more posts that differ."
                ),
                twins=len(self.examples) - len(fair.examples),
                posts=len(self.examples),
            )
        return fair

    def can_be_learned(self) -> bool:
        rare = having(self.examples, self.labels)
        return bool(min(rare.sum(), (~rare).sum()) >= FEWEST_OF_A_CLASS)

    def classes(self) -> NDArray[np.bool_]:
        rare = having(self.examples, self.labels)
        if not self.can_be_learned():
            raise InputError(
                gettext_noop(
                    "There are too few labelled posts to train on: %(positives)s with %(labels)s and "
                    "%(negatives)s without. It takes at least %(fewest)s of each."
                ),
                positives=int(rare.sum()),
                negatives=int((~rare).sum()),
                labels=" / ".join(self.labels),
                fewest=FEWEST_OF_A_CLASS,
            )
        return rare


class Extra(Protocol):
    """Features that the `fast` model can take beside its own."""

    def vectors(self, corpus: Corpus) -> Any:
        """A row for each text, dense or sparse."""

    def stored(self) -> dict[str, Any]: ...


class Classifier(Protocol):
    """Stored as arrays and JSON values, so that loading one runs no code."""

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        """A row for each text: the rare class's score, then each label's if it tells them apart."""

    def stored(self) -> dict[str, Any]: ...

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self: ...
