"""The posts that a plan draws from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Contexts, Corpus, in_corpora
from pssa_core.morphology import Analyzer

Result = TypeVar("Result")


class Scorer(Protocol):
    """A model that can be saved, so that other processes can score parts of a pool with it."""

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]: ...

    def save(self, file: IO[bytes]) -> None: ...


class Corpora(Sequence[Corpus]):
    """A pool's texts, in corpora. A subclass may load them one at a time, and share its passes out."""

    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self._corpora = corpora

    def __len__(self) -> int:
        return len(self._corpora)

    def __getitem__(self, index: Any) -> Any:
        return self._corpora[index]

    def each(self, function: Callable[[Corpus], Result]) -> Iterator[Result]:
        return map(function, self)

    def score_tables(self, scorer: Scorer) -> Iterator[NDArray[np.float64]]:
        return self.each(scorer.score_table)


@dataclass(frozen=True)
class Pool:
    """A post is known by its position."""

    corpora: Corpora
    domains: Sequence[str]
    texts_at: Callable[[Sequence[int]], list[str]]
    analyzer: Analyzer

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
            Corpora(in_corpora(texts, analyzer, contexts)),
            domains or [""] * len(texts),
            lambda positions: [texts[position] for position in positions],
            analyzer,
        )

    def __len__(self) -> int:
        return len(self.domains)

    def map(self, function: Callable[[Corpus], NDArray[Any]]) -> NDArray[Any]:
        """Return the function's rows for every post."""
        return np.concatenate(list(self.corpora.each(function)))

    def score(self, scorer: Scorer) -> NDArray[np.float64]:
        """Return the scorer's rows for every post."""
        return np.concatenate(list(self.corpora.score_tables(scorer)))

    @cached_property
    def domain_numbers(self) -> NDArray[np.intp]:
        numbers = {name: number for number, name in enumerate(dict.fromkeys(self.domains))}
        return np.fromiter(map(numbers.__getitem__, self.domains), np.intp, len(self))
