"""What the `fast` model sees of a post: character and word n-grams, its last words, and cues.

N-grams are hashed with array arithmetic, many times faster than a vectoriser that loops in Python.
Stored models depend on these hashes and widths, so a change needs a new model format.
"""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pssa_core.corpus import Corpus
from pssa_core.prefilters.dictionary import DictionaryFilter
from pssa_core.prefilters.patterns import PatternFilter, builtin_patterns
from pssa_core.readers.dictionary import builtin_dictionary

_BITS = (20, 18, 19, 17)  # characters, words, word pairs, endings
COLUMNS = [slice(*ends) for ends in pairwise(accumulate((1 << bits for bits in _BITS), initial=0))]
NGRAMS = sum(1 << bits for bits in _BITS)
_ENDING = 7  # words, the end of the text included. Japanese puts a sentence's mood last.

Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Cues:
    """What is known before any label. A model keeps its own copy, so it outlives edits to the lists."""

    dictionary: list[str]
    patterns: list[list[str]]  # in groups

    @property
    def values(self) -> NDArray[np.float32]:
        """What a hit counts for in each column, beside n-grams that have a length of one together."""
        return np.repeat(
            np.array([0.3, 0.15], np.float32), [1 + len(self.patterns), sum(map(len, self.patterns))]
        )

    def hits(self, corpus: Corpus) -> NDArray[np.bool_]:
        """A column for the dictionary, one for each group of patterns, and one for each pattern."""
        dictionary, groups = self._filters
        each = [group.each(corpus) for group in groups]
        return np.column_stack([dictionary.scores(corpus) > 0, *(hits.any(axis=1) for hits in each), *each])

    @cached_property
    def _filters(self) -> tuple[DictionaryFilter, list[PatternFilter]]:
        return DictionaryFilter(self.dictionary), list(map(PatternFilter, self.patterns))


@cache
def builtin_cues() -> Cues:
    return Cues(builtin_dictionary(), list(map(builtin_patterns, ("requests", "reasons"))))


def occurrences(corpus: Corpus) -> list[sparse.csr_array]:
    """For each of COLUMNS, a row for each text with a 1 for each occurrence.

    Repeats are not added up, because that needs a sort and a product does not.
    """
    characters = np.frombuffer("\0".join([*corpus, ""]).encode("utf-32-le"), np.uint32)
    character_bounds = np.concatenate([[0], np.flatnonzero(characters == 0) + 1])
    words, bounds = word_hashes(corpus)[corpus.words.ids], corpus.words.bounds
    singles, pairs = _ngrams(words, 2)
    last = np.repeat(bounds[1:], np.diff(bounds)) - np.arange(len(words)) <= _ENDING
    last_bounds = np.concatenate([[0], np.cumsum(np.minimum(np.diff(bounds), _ENDING))])
    parts = [
        (_ngrams(characters, 3), character_bounds),
        ([singles], bounds),
        ([pairs], bounds),
        ([singles[last], pairs[last]], last_bounds),
    ]
    return [_matrix(*part, bits) for part, bits in zip(parts, _BITS, strict=True)]


def word_hashes(corpus: Corpus) -> Hashes:
    return corpus.note(
        "word-hashes",
        lambda own: np.array([zlib.crc32(word.base.encode()) for word in own.words.vocabulary], np.uint32),
    )


def _ngrams(units: Hashes, longest: int) -> list[Hashes]:
    """For each length, the n-gram that ends at each unit. A 0 ends a text, and none reaches across it."""
    grams = [_mix(units)]
    while len(grams) < longest:
        before = np.roll(np.where(units == 0, np.uint32(len(grams)), grams[-1]), 1)
        grams.append(_mix(before ^ (before >> np.uint32(15)) ^ grams[0] >> np.uint32(1)))
    return grams


def _mix(values: Hashes) -> Hashes:
    return values * np.uint32(0x9E3779B1)


def _matrix(grams: list[Hashes], bounds: NDArray[np.intp], bits: int) -> sparse.csr_array:
    columns = (np.column_stack(grams).ravel() >> np.uint32(32 - bits)).view(np.int32)
    return sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, (bounds * len(grams)).astype(np.int32)),
        shape=(len(bounds) - 1, 1 << bits),
    )
