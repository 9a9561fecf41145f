"""Teach BERT a stage's dictionary, test it against that dictionary, and score the pool with it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pssa_core.bert import require_installed
from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.metrics import measure
from pssa_core.plan import Filter, Stage
from pssa_core.pool import Pool
from pssa_core.prefilters import THRESHOLD, Prefilter, hits
from pssa_core.prefilters.stage import StageFilter
from pssa_core.text import digest_of, normalize

MOST_POSTS = 30_000
HELD_OUT = 0.2
DIFFERENCES_OF_A_KIND = 10
_SCORED_AT_ONCE = 1000
_COST_OF_A_LESSON = 4  # Learning from a post takes about this many times as long as scoring one.


@dataclass(frozen=True)
class KnownScores:
    """This prefilter has scored some texts in advance, and gives any other NaN."""

    by_digest: dict[int, float]

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.array([self.by_digest.get(digest_of(text), np.nan) for text in texts])

    def save(self, file: IO[bytes]) -> None:
        np.savez(file, digests=list(self.by_digest), scores=list(self.by_digest.values()))

    @classmethod
    def load(cls, file: IO[bytes]) -> "KnownScores":
        arrays = np.load(file)
        return cls(dict(zip(arrays["digests"].tolist(), arrays["scores"].tolist(), strict=True)))


@dataclass(frozen=True)
class Imitated:
    scores: KnownScores  # before the stage's length rule
    report: dict[str, Any]


def imitate(
    pool: Pool,
    stage: Stage,
    entries: Sequence[str],
    encoder: str,
    seed: int,
    report: Callable[[float], None] = lambda done: None,
) -> Imitated:
    """The report's `differences` are positions in the pool. The length rule applies to both sides."""
    require_installed()
    from pssa_core.bert.imitation import Imitation, epochs

    dictionary_alone = replace(stage, filters=(Filter.DICTIONARY,), patterns=(), min_length=0)
    teacher = StageFilter(dictionary_alone, entries, pool.analyzer)
    tested, taught = _held_out_and_taught(pool, seed)
    test = Corpus(pool.texts_at(tested), pool.analyzer)
    unseen = set(test)
    lessons = Corpus((text for text in pool.texts_at(taught) if text not in unseen), pool.analyzer)
    if not test or not hits(teacher, lessons).any():
        raise InputError(
            gettext_noop("BERT has too little to learn from: it takes ten posts, and some dictionary hits.")
        )

    cost_of_learning = _COST_OF_A_LESSON * epochs(len(lessons)) * len(lessons)
    learning_share = cost_of_learning / (cost_of_learning + len(pool))
    model = Imitation(encoder, seed)
    # The entries are lessons too, since the posts hold only the common ones.
    texts = [*lessons, *map(normalize, entries[: len(lessons)])]
    model.fit(texts, teacher, lambda done: report(learning_share * done))
    digests, scores = _score_pool(
        pool, model, lambda scored: report(learning_share + (1 - learning_share) * scored / len(pool))
    )

    is_long_enough = np.array([len(text) >= stage.min_length for text in test])
    truth = hits(teacher, test) & is_long_enough
    called = (np.array(scores)[tested] >= THRESHOLD) & is_long_enough
    return Imitated(
        KnownScores(dict(zip(digests, scores, strict=True))),
        {"trained_on": len(lessons), **_compare(truth, called, np.array(tested))},
    )


def _held_out_and_taught(pool: Pool, seed: int) -> tuple[list[int], list[int]]:
    chosen = np.random.default_rng(seed).permutation(len(pool))[:MOST_POSTS].tolist()
    held_out = int(HELD_OUT * len(chosen))
    return chosen[:held_out], chosen[held_out:]


def _score_pool(pool: Pool, model: Prefilter, report: Callable[[int], None]) -> tuple[list[int], list[float]]:
    """Return each post's digest and its score. `report` is told how many have been scored."""
    digests: list[int] = []
    scores: list[float] = []
    for corpus in pool.corpora:
        digests += map(digest_of, corpus)
        for start in range(0, len(corpus), _SCORED_AT_ONCE):
            scores += model.scores(corpus[start : start + _SCORED_AT_ONCE]).tolist()
            report(len(scores))
    return digests, scores


def _compare(
    truth: NDArray[np.bool_], called: NDArray[np.bool_], positions: NDArray[np.intp]
) -> dict[str, Any]:
    of_hits = measure(truth, called)
    of_misses = measure(~truth, ~called)
    weighted_f1 = 0.0
    if of_hits.f1:
        weighted_f1 += truth.mean() * of_hits.f1.value
    if of_misses.f1:
        weighted_f1 += (~truth).mean() * of_misses.f1.value
    return {
        "tested_on": len(truth),
        "metrics": asdict(of_hits),
        "weighted_f1": float(weighted_f1),
        "differences": {
            "dictionary_only": positions[truth & ~called][:DIFFERENCES_OF_A_KIND].tolist(),
            "bert_only": positions[called & ~truth][:DIFFERENCES_OF_A_KIND].tolist(),
        },
    }
