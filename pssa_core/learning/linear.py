"""Logistic regression on TF-IDF, with each feature scaled by its naive Bayes log ratio.

The scaling is Wang and Manning's (2012), but the negatives' counts come mostly from the pool. The negatives
of an enriched sample look like its positives, so they would hide the very words that mark the rare class.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import IO, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import ThreadpoolController

from pssa_core.corpus import Corpus
from pssa_core.learning.features import COLUMNS, NGRAMS, Cues, builtin_cues, occurrences
from pssa_core.learning.training import Extra

_MOST_CORPORA_COUNTED = 10
_FROM_POOL = 0.7
_SMOOTHING = 0.5
_C = 2.5
_Function = TypeVar("_Function")

# These products are too small to share out, and idle BLAS threads spin on the cores that others need.
one_thread: Callable[[_Function], _Function] = ThreadpoolController().wrap(limits=1)


def enough_of(corpora: Sequence[Corpus]) -> list[Corpus]:
    """Return an even spread of a large pool's corpora, which tells as much about it as all of them."""
    step = math.ceil(len(corpora) / _MOST_CORPORA_COUNTED)
    return [corpora[index] for index in range(0, len(corpora), step)]


@dataclass(frozen=True)
class Background:
    """How often each n-gram, and then each cue, occurs in some posts."""

    cues: Cues
    counts: NDArray[np.int64]
    size: int

    @classmethod
    def of(cls, corpora: Sequence[Corpus], unseen: Collection[str] = ()) -> "Background":
        cues = builtin_cues()
        counts = np.zeros(NGRAMS + len(cues.values), np.int64)
        size = 0
        for corpus in corpora:
            seen = np.array([text not in unseen for text in corpus], np.float32)
            counts += np.concatenate(
                [seen @ part for part in (*occurrences(corpus), cues.hits(corpus))]
            ).astype(int)
            size += int(seen.sum())
        return cls(cues, counts, size)

    def __add__(self, other: "Background") -> "Background":
        return Background(self.cues, self.counts + other.counts, self.size + other.size)

    @cached_property
    def idf(self) -> NDArray[np.float32]:
        counts = self.counts[:NGRAMS].astype(np.float32)
        return np.asarray((np.log1p(self.size / (1 + counts)) + 0.5) ** 0.6)


@dataclass(frozen=True)
class Linear:
    """Several linear heads over the same features."""

    background: Background
    columns: NDArray[np.int32]
    weights: NDArray[np.float32]  # a row for each of those columns
    intercepts: NDArray[np.float64]
    extra: Extra | None = None  # Its weights follow those of the columns.

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        """Return the margins, with a row for each text and a column for each head."""
        table = self._table
        cues = self.background.cues
        parts = list(zip(occurrences(corpus), COLUMNS, strict=True))
        # A row at a time, because one fits the processor's cache.
        sums = np.column_stack([sum(part @ row[columns] for part, columns in parts) for row in table])
        from_cues = cues.hits(corpus) @ table[1:, NGRAMS:].T
        from_extra = self.extra.vectors(corpus) @ self.weights[len(self.columns) :] if self.extra else 0
        return np.asarray(
            sums[:, 1:] / np.sqrt(sums[:, :1]) + from_cues + from_extra + self.intercepts, np.float64
        )

    def save(self, file: IO[bytes]) -> None:
        """Write it for another process. Nothing is compressed, since annotators wait for this."""
        assert not self.extra
        np.savez(
            file,
            cues=np.frombuffer(orjson.dumps(asdict(self.background.cues)), np.uint8),
            counts=self.background.counts.astype(np.int32),
            size=self.background.size,
            columns=self.columns,
            weights=self.weights,
            intercepts=self.intercepts,
        )

    @classmethod
    def load(cls, file: IO[bytes]) -> "Linear":
        arrays = np.load(file)
        cues = Cues(**orjson.loads(arrays["cues"].data))
        background = Background(cues, arrays["counts"], int(arrays["size"]))
        return cls(background, arrays["columns"], arrays["weights"], arrays["intercepts"])

    @cached_property
    def _table(self) -> NDArray[np.float32]:
        """Return what an occurrence adds to a text's squared length, and to each head."""
        values = np.concatenate([self.background.idf, self.background.cues.values])
        table = np.zeros((1 + len(self.intercepts), len(values)), np.float32)
        table[0] = values**2
        table[1:, self.columns] = self.weights[: len(self.columns)].T * values[self.columns]
        return table


class Trainer:
    """The features of labelled texts, ready to be fitted to any classes."""

    def __init__(self, corpus: Corpus, background: Background, extra: Extra | None = None) -> None:
        self._background = background
        self._extra = extra
        ngrams = sparse.hstack(occurrences(corpus), format="csr")
        ngrams.data = background.idf[ngrams.indices]
        lengths = np.sqrt(np.add.reduceat(ngrams.data**2, ngrams.indptr[:-1]))
        ngrams.data /= np.repeat(lengths, np.diff(ngrams.indptr))
        cues = sparse.csr_array(background.cues.hits(corpus) * background.cues.values)
        features = sparse.hstack([ngrams, cues], format="csr")
        used = np.bincount(features.indices, minlength=features.shape[1]) > 0
        self._columns = np.flatnonzero(used & (background.counts >= min(2, background.size))).astype(np.int32)
        self._rates = background.counts[self._columns] / background.size
        self._features = features[:, self._columns].astype(np.float64)
        self._counts = self._features.sign()
        self._features.sum_duplicates()
        if extra:
            self._features = sparse.hstack(
                [self._features, sparse.csr_array(extra.vectors(corpus))], format="csr"
            )
            self._features.indices = self._features.indices.astype(np.int32)
            self._features.indptr = self._features.indptr.astype(np.int32)

    def fit(self, heads: Sequence[NDArray[np.bool_]]) -> Linear:
        """Each head needs both classes."""
        weights, intercepts = zip(*(self._fit(np.arange(len(head)), head) for head in heads), strict=True)
        return Linear(
            self._background,
            self._columns,
            np.column_stack(weights).astype(np.float32),
            np.array(intercepts),
            self._extra,
        )

    def held_out_margins(self, classes: NDArray[np.bool_], folds: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return each text's margin, from a model that has not seen its fold."""
        margins = np.zeros(len(classes))
        for fold in np.unique(folds):
            weights, intercept = self._fit(np.flatnonzero(folds != fold), classes[folds != fold])
            margins[folds == fold] = (self._features @ weights)[folds == fold] + intercept
        return margins

    def _fit(self, rows: NDArray[np.intp], classes: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
        # It is slow to import, and scoring has no need of it.
        from sklearn.linear_model import LogisticRegression

        members = np.zeros((2, self._counts.shape[0]))
        members[classes.astype(int), rows] = 1
        negative, positive = members @ self._counts
        negative = (1 - _FROM_POOL) * negative + _FROM_POOL * self._rates * members[0].sum() + _SMOOTHING
        positive = positive + _SMOOTHING
        ratio = np.log(positive / positive.sum() * negative.sum() / negative)
        scale = np.where(ratio < 0, -0.7 * ratio, ratio) + 0.3  # Signs of the rare class count for more.
        scale = np.pad(scale, (0, self._features.shape[1] - len(scale)), constant_values=1)
        features = self._features[rows]
        features.data *= scale[features.indices]
        model = LogisticRegression(C=_C, solver="liblinear", dual=True, tol=0.1, random_state=0)
        model.fit(features, classes)
        return model.coef_[0] * scale, float(model.intercept_[0])
