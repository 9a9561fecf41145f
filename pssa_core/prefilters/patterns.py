"""A post is a hit when one of a list of patterns matches it."""

from collections.abc import Iterable, Sequence
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.morphology import Analyzer
from pssa_core.patterns import Pattern, Spans, WordIndex
from pssa_core.prefilters import Match
from pssa_core.text import digest_of

BUILTIN_PATTERNS = ("requests", "reasons", "future")


def builtin_patterns(name: str) -> list[str]:
    lines = files("pssa_core").joinpath(f"data/{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("# ")]


class PatternFilter:
    def __init__(self, patterns: Iterable[str], analyzer: Analyzer | None = None) -> None:
        self._patterns = list(map(Pattern, patterns))
        self._analyzer = analyzer
        sources = [pattern.source for pattern in self._patterns]
        self._note_name = f"patterns{digest_of(ascii(sources))}"

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.asarray(self.each(texts).any(axis=1), np.float64)

    def each(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Return the hits, with a row for each text and a column for each pattern."""
        return Corpus.of(texts, self._analyzer).note(self._note_name, self._hits)

    def _hits(self, corpus: Corpus) -> NDArray[np.bool_]:
        found = np.zeros((len(corpus), len(self._patterns)), bool)
        for column, spans in enumerate(self._find(corpus)):
            found[corpus.words.text_at(spans.starts), column] = True
        return found

    def matches(self, texts: Sequence[str]) -> list[Match]:
        corpus = Corpus.of(texts, self._analyzer)
        words = corpus.words
        found = []
        for pattern, (starts, ends) in zip(self._patterns, self._find(corpus), strict=True):
            for text, start, end in zip(words.text_at(starts).tolist(), starts, ends, strict=True):
                places = words.places(text, corpus[text])
                offset = words.bounds[text]
                first_character, _ = places[start - offset]
                _, end_character = places[end - offset - 1]
                found.append(Match(text, pattern.source, first_character, end_character))
        return found

    def _find(self, corpus: Corpus) -> list[Spans]:
        index = WordIndex(corpus.words)
        return [pattern.find(index) for pattern in self._patterns]
