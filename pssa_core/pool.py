"""The posts that a plan draws from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Contexts, Corpus, in_corpora
from pssa_core.morphology import Analyzer


@dataclass(frozen=True)
class Pool:
    """A post is known by its position. Corpora may be loaded one at a time, as they are asked for."""

    corpora: Sequence[Corpus]
    domains: Sequence[str]
    texts_at: Callable[[Sequence[int]], list[str]]
    analyzer: Analyzer
    # Applies a function to each corpus in other processes, so the function must be one that can be pickled.
    spread: Callable[[Callable[[Corpus], Any]], Iterator[Any]] | None = None

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        domains: Sequence[str] | None = None,
        analyzer: Analyzer | None = None,
        contexts: Contexts = (),
    ) -> "Pool":
        analyzer = analyzer or Analyzer()
        return cls(
            in_corpora(texts, analyzer, contexts),
            domains or [""] * len(texts),
            lambda positions: [texts[position] for position in positions],
            analyzer,
        )

    def __len__(self) -> int:
        return len(self.domains)

    def each(self, function: Callable[[Corpus], Any]) -> Iterator[Any]:
        return self.spread(function) if self.spread else map(function, self.corpora)

    def map(self, function: Callable[[Corpus], NDArray[Any]]) -> NDArray[Any]:
        """The function's rows for every post."""
        return np.concatenate(list(self.each(function)))

    @cached_property
    def domain_numbers(self) -> NDArray[np.intp]:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(self.domains))}
        return np.fromiter(map(numbers.__getitem__, self.domains), np.intp, len(self))
