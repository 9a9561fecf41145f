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
from pssa_core.prefilters import hits
from pssa_core.prefilters.stage import StageFilter
from pssa_core.text import digest_of, normalize

MOST_POSTS = 30_000
HELD_OUT = 0.2
DIFFERENCES_OF_A_KIND = 10
_SCORED_AT_ONCE = 1000


@dataclass(frozen=True)
class KnownScores:
    """A prefilter that has scored these texts in advance. Any other gets NaN."""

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

    teacher = StageFilter(
        replace(stage, filters=(Filter.DICTIONARY,), patterns=(), min_length=0), entries, pool.analyzer
    )
    chosen = np.random.default_rng(seed).permutation(len(pool))[:MOST_POSTS].tolist()
    tested, taught = chosen[: int(HELD_OUT * len(chosen))], chosen[int(HELD_OUT * len(chosen)) :]
    test = Corpus(pool.texts_at(tested), pool.analyzer)
    unseen = set(test)
    lessons = Corpus((text for text in pool.texts_at(taught) if text not in unseen), pool.analyzer)
    if not test or not hits(teacher, lessons).any():
        raise InputError(
            gettext_noop("BERT has too little to learn from: it takes ten posts, and some dictionary hits.")
        )
    # Learning from a post takes about four times as long as scoring one.
    learning = 4 * epochs(len(lessons)) * len(lessons)
    share, model = learning / (learning + len(pool)), Imitation(encoder, seed)
    # The entries are lessons too, since the posts hold only the common ones.
    model.fit(
        [*lessons, *map(normalize, entries[: len(lessons)])], teacher, lambda done: report(share * done)
    )
    scores: list[float] = []
    digests: list[int] = []
    for corpus in pool.corpora:
        digests += map(digest_of, corpus)
        for start in range(0, len(corpus), _SCORED_AT_ONCE):
            scores += model.scores(corpus[start : start + _SCORED_AT_ONCE]).tolist()
            report(share + (1 - share) * len(scores) / len(pool))
    long = np.array([len(text) >= stage.min_length for text in test])
    truth, called = hits(teacher, test) & long, (np.array(scores)[tested] >= 0.5) & long
    return Imitated(
        KnownScores(dict(zip(digests, scores, strict=True))),
        {"trained_on": len(lessons), **_compare(truth, called, tested)},
    )


def _compare(truth: NDArray[np.bool_], called: NDArray[np.bool_], positions: list[int]) -> dict[str, Any]:
    of_hits, of_misses = measure(truth, called), measure(~truth, ~called)
    weighted = sum(
        side.mean() * each.f1.value for side, each in ((truth, of_hits), (~truth, of_misses)) if each.f1
    )
    sides = {"dictionary_only": truth & ~called, "bert_only": called & ~truth}
    differences = {
        name: np.array(positions)[rows][:DIFFERENCES_OF_A_KIND].tolist() for name, rows in sides.items()
    }
    return {
        "tested_on": len(truth),
        "metrics": asdict(of_hits),
        "weighted_f1": float(weighted),
        "differences": differences,
    }
