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
_WIDTHS = [1 << bits for bits in _BITS]
COLUMNS = [slice(start, end) for start, end in pairwise(accumulate(_WIDTHS, initial=0))]
NGRAMS = sum(_WIDTHS)
_GOLDEN_RATIO = np.uint32(0x9E3779B1)  # Multiplying by it spreads values over the high bits.
_VALUE_OF_A_LIST = 0.3  # a hit of the dictionary, or of any pattern in a group
_VALUE_OF_A_PATTERN = 0.15
_ENDING = 7  # words, the end of the text included. Japanese puts a sentence's mood last.

Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Cues:
    """Cues are known before any label. A model keeps its own copy, so it outlives edits to the lists."""

    dictionary: list[str]
    patterns: list[list[str]]  # in groups

    @property
    def values(self) -> NDArray[np.float32]:
        """A hit counts for this much in each column, beside n-grams that have a length of one together."""
        lists = [_VALUE_OF_A_LIST] * (1 + len(self.patterns))
        patterns = [_VALUE_OF_A_PATTERN] * sum(map(len, self.patterns))
        return np.array(lists + patterns, np.float32)

    def hits(self, corpus: Corpus) -> NDArray[np.bool_]:
        """Return a column for the dictionary, one for each group of patterns, and one for each pattern."""
        dictionary, groups = self._filters
        by_pattern = [group.each(corpus) for group in groups]
        by_group = [hits.any(axis=1) for hits in by_pattern]
        return np.column_stack([dictionary.scores(corpus) > 0, *by_group, *by_pattern])

    @cached_property
    def _filters(self) -> tuple[DictionaryFilter, list[PatternFilter]]:
        return DictionaryFilter(self.dictionary), list(map(PatternFilter, self.patterns))


@cache
def builtin_cues() -> Cues:
    return Cues(builtin_dictionary(), list(map(builtin_patterns, ("requests", "reasons"))))


def occurrences(corpus: Corpus) -> list[sparse.csr_array]:
    """Return a matrix for each of COLUMNS, with a row for each text and a 1 for each occurrence.

    Repeats are not added up, because that needs a sort and a product does not.
    """
    characters = np.frombuffer("\0".join([*corpus, ""]).encode("utf-32-le"), np.uint32)
    character_bounds = np.concatenate([[0], np.flatnonzero(characters == 0) + 1])
    words = word_hashes(corpus)[corpus.words.ids]
    word_bounds = corpus.words.bounds
    singles, pairs = _ngrams(words, longest=2)
    lengths = np.diff(word_bounds)
    words_to_the_end = np.repeat(word_bounds[1:], lengths) - np.arange(len(words))
    in_ending = words_to_the_end <= _ENDING
    ending_bounds = np.concatenate([[0], np.cumsum(np.minimum(lengths, _ENDING))])
    parts = [
        (_ngrams(characters, longest=3), character_bounds),
        ([singles], word_bounds),
        ([pairs], word_bounds),
        ([singles[in_ending], pairs[in_ending]], ending_bounds),
    ]
    return [_matrix(*part, bits) for part, bits in zip(parts, _BITS, strict=True)]


def word_hashes(corpus: Corpus) -> Hashes:
    return corpus.note("word-hashes", _hash_vocabulary)


def _hash_vocabulary(corpus: Corpus) -> Hashes:
    return np.array([zlib.crc32(word.base.encode()) for word in corpus.words.vocabulary], np.uint32)


def _ngrams(units: Hashes, longest: int) -> list[Hashes]:
    """Return, for each length, the n-gram that ends at each unit. A 0 ends a text, and none crosses it."""
    grams = [_mix(units)]
    while len(grams) < longest:
        before = np.roll(np.where(units == 0, np.uint32(len(grams)), grams[-1]), 1)
        grams.append(_mix(before ^ (before >> np.uint32(15)) ^ (grams[0] >> np.uint32(1))))
    return grams


def _mix(values: Hashes) -> Hashes:
    return values * _GOLDEN_RATIO


def _matrix(grams: list[Hashes], bounds: NDArray[np.intp], bits: int) -> sparse.csr_array:
    """Put each n-gram into the column that its highest bits name."""
    columns = (np.column_stack(grams).ravel() >> np.uint32(32 - bits)).view(np.int32)
    ones = np.ones(len(columns), np.float32)
    row_starts = (bounds * len(grams)).astype(np.int32)
    return sparse.csr_array((ones, columns, row_starts), shape=(len(bounds) - 1, 1 << bits))
