"""The task that every kind of model is given, and the interface that each one implements."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.examples import Example, corpus_of, having
from pssa_core.learning.kinds import Form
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
    form: Form = Form.COST_SENSITIVE  # for the `paper` model

    def corpus(self) -> Corpus:
        return corpus_of(self.examples, self.analyzer)

    def can_be_learned(self) -> bool:
        rare = having(self.examples, self.labels)
        return bool(min(rare.sum(), (~rare).sum()) >= FEWEST_OF_A_CLASS)

    def classes(self) -> NDArray[np.bool_]:
        """Return which examples are in the rare class, or refuse if either class has too few."""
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
    """The `fast` model can take these features beside its own."""

    def vectors(self, corpus: Corpus) -> Any:
        """Return a dense or sparse matrix with a row for each text."""

    def stored(self) -> dict[str, Any]: ...


class Classifier(Protocol):
    """Each kind of model is a class like this, with a line in `kinds.Kind`."""

    READS_POOL: ClassVar[bool]  # whether it learns from the unlabelled posts too
    READS_CONTEXT: ClassVar[bool]  # whether it looks at the document around a sentence

    @classmethod
    def train(cls, task: Task) -> Self: ...

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        """Return a row for each text: the rare class's score, then each label's if it tells them apart."""

    def stored(self) -> dict[str, Any]:
        """Return what `restore` needs as arrays and JSON values, so that loading a model runs no code."""

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self: ...
