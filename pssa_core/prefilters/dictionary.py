"""The paper's prefilter: a post is a hit when it holds a dictionary entry."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from pssa_core.morphology import Analyzer
from pssa_core.plan import Matching
from pssa_core.text import normalize


class DictionaryFilter:
    """Entries may have spaces between morphemes, as the published dictionaries do.

    With `parts_of_speech`, an entry is kept when any of its morphemes has one of them.
    `min_length` counts the characters of the normalised post.
    """

    def __init__(
        self,
        entries: Iterable[str],
        *,
        matching: Matching = Matching.SUBSTRING,
        parts_of_speech: Collection[str] = (),
        min_length: int = 0,
        analyzer: Analyzer | None = None,
    ) -> None:
        self._matching = matching
        self._min_length = min_length
        self._analyzer = analyzer or Analyzer()
        spaced = (" ".join(map(normalize, entry.split())).strip() for entry in entries)
        self.entries = [entry for entry in dict.fromkeys(spaced) if entry]
        if parts_of_speech:
            self.entries = [entry for entry in self.entries if self._has_any(entry, parts_of_speech)]
        self._automaton = AhoCorasick([form for entry in self.entries for form in self._forms(entry)])

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.fromiter(map(self._is_hit, texts), np.float64, len(texts))

    def _is_hit(self, text: str) -> bool:
        if len(text) < self._min_length:
            return False
        if self._matching == Matching.BASE_FORM:
            text = self._base_forms(text)
        return bool(self._automaton.find_matches_as_indexes(text))

    def _has_any(self, entry: str, parts_of_speech: Collection[str]) -> bool:
        found = self._analyzer.morphemes(entry)
        return any(morpheme.part_of_speech.startswith(tuple(parts_of_speech)) for morpheme in found)

    def _forms(self, entry: str) -> set[str]:
        joined = normalize(entry)
        if self._matching == Matching.SUBSTRING:
            return {joined}
        # Out of context MeCab may cut an entry differently from its author, so both cuts match.
        return {f" {entry} ", self._base_forms(joined)}

    def _base_forms(self, text: str) -> str:
        """Spaces on both sides of each word keep matches on word boundaries."""
        return f" {' '.join(morpheme.base for morpheme in self._analyzer.morphemes(text))} "
