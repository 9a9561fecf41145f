"""Labelled posts, as models take them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Context, Corpus
from pssa_core.estimation import pool_weights
from pssa_core.morphology import Analyzer
from pssa_core.near_duplicates import resemble_any


@dataclass(frozen=True)
class Example:
    text: str  # normalised
    labels: Collection[str]
    block: int | None = None  # None if no block drew it, as with a seed example or a sample's post
    probability: float = 1  # with which it was drawn from the posts left
    context: Context | None = None
    item_id: int | None = None  # for the site to find the post again, if a project drew it

    @property
    def known_after(self) -> int:
        """Return how many blocks had to be labelled before this example was known."""
        return 0 if self.block is None else self.block

    @property
    def document(self) -> str:
        """Return a name for its document. Examples that share one are never on both sides of a test."""
        return self.context.page.name if self.context else self.text


def corpus_of(examples: Sequence[Example], analyzer: Analyzer | None = None) -> Corpus:
    return Corpus((each.text for each in examples), analyzer, [each.context for each in examples])


def having(examples: Sequence[Example], labels: Collection[str]) -> NDArray[np.bool_]:
    """Return which examples have any of the labels."""
    wanted = set(labels)
    return np.array([not wanted.isdisjoint(example.labels) for example in examples], bool)


def unlike(examples: Sequence[Example], test_texts: Collection[str]) -> NDArray[np.bool_]:
    """Return which examples a model can learn from and still be tested fairly on these texts."""
    return ~resemble_any([example.text for example in examples], list(test_texts))


def weights_of(examples: Sequence[Example]) -> NDArray[np.float64]:
    """Return how many posts of the pool each example stands for."""
    blocks = [example.known_after for example in examples]
    return pool_weights(blocks, [example.probability for example in examples])


def document_numbers(examples: Sequence[Example]) -> NDArray[np.intp]:
    """Return a number for each example, which is the same within a document."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(each.document, len(numbers)) for each in examples], np.intp)
