"""Normalised texts, with what has been worked out about them, so that MeCab reads each text once."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import IO, Any, NamedTuple, overload

import numpy as np
import orjson
from numpy.typing import NDArray

from pssa_core.morphology import Analyzer, Morpheme, Words

# A pool is a list of corpora of at most this size, which bounds the memory that any step takes.
CORPUS_SIZE = 10_000


class Page(NamedTuple):
    """A document, with its texts normalised."""

    name: str
    title: str
    date: datetime.date | None
    sentences: tuple[str, ...]


class Context(NamedTuple):
    page: Page
    position: int  # of a text among its page's sentences


Contexts = Sequence[Context | None]


class Corpus(Sequence[str]):
    def __init__(
        self, texts: Iterable[str], analyzer: Analyzer | None = None, contexts: Contexts = ()
    ) -> None:
        self.texts = list(texts)
        # A function, since few models look at them and they are slow to fetch.
        self.find_contexts: Callable[[], Contexts] = lambda: contexts
        self._analyzer = analyzer or Analyzer()
        self._notes: dict[str, NDArray[Any]] = {}

    @classmethod
    def of(cls, texts: Sequence[str], analyzer: Analyzer | None = None) -> "Corpus":
        return texts if isinstance(texts, Corpus) else cls(texts, analyzer)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        return self.texts[index]

    @cached_property
    def words(self) -> Words:
        return self._analyzer.words(self.texts)

    @cached_property
    def contexts(self) -> Contexts:
        return self.find_contexts() or [None] * len(self)

    def note(self, name: str, work_out: Callable[["Corpus"], NDArray[Any]]) -> NDArray[Any]:
        """Return an array that is worked out once, and saved with the corpus."""
        if name not in self._notes:
            self._notes[name] = work_out(self)
        return self._notes[name]

    def save(self, file: IO[bytes]) -> None:
        arrays: dict[str, Any] = {
            "texts": np.frombuffer(orjson.dumps(self.texts), np.uint8),
            "vocabulary": np.frombuffer(orjson.dumps(self.words.vocabulary[1:], tuple), np.uint8),
            "ids": self.words.ids,
            **self._notes,
        }
        np.savez(file, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> "Corpus":
        arrays = dict(np.load(file))
        corpus = cls(orjson.loads(arrays.pop("texts").data))
        vocabulary = arrays.pop("vocabulary").data
        corpus.words = Words(lambda: map(Morpheme._make, orjson.loads(vocabulary)), arrays.pop("ids"))
        corpus._notes = arrays
        return corpus


def in_corpora(
    texts: Sequence[str], analyzer: Analyzer | None = None, contexts: Contexts = ()
) -> list[Corpus]:
    analyzer = analyzer or Analyzer()
    parts = (slice(start, start + CORPUS_SIZE) for start in range(0, len(texts), CORPUS_SIZE))
    return [Corpus(texts[part], analyzer, contexts[part]) for part in parts]
