"""The piece that scores one chunk with a model that the job's worker has saved."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from annotation_site.analyzer import site_analyzer
from annotation_site.jobs.pieces.offers import Offers, is_wanted
from annotation_site.models import Job
from annotation_site.storage import cache
from annotation_site.storage.chunks import Chunk, tokenized_corpus
from pssa_core.errors import InputError
from pssa_core.learning.linear import Linear
from pssa_core.learning.model import Model, load_model
from pssa_core.pool import Scorer

TASK = "pssa.score_chunk"
# With fewer, the job's worker has scored them all before another has loaded the scorer.
FEWEST_POSTS = 40_000

# A saved scorer's name ends with its class.
_LOADERS: dict[str, Callable[[IO[bytes]], Scorer]] = {
    Linear.__name__: Linear.load,
    Model.__name__: lambda file: load_model(file, site_analyzer()),
}


def offer(job: Job, chunks: list[Chunk], scorer: Scorer) -> str:
    """Offer the chunks from the last, and return the scorer's name in the cache."""
    name = f"{cache.job_folder(job.pk, job.attempt)}/{uuid.uuid4().hex}.{type(scorer).__name__}"
    cache.save(name, scorer.save)
    offers = Offers(job, TASK)
    for number in reversed(range(1, len(chunks))):
        offers.send(number, chunks[number], name)
    return name


def scores_from_others(scorer_name: str, number: int) -> NDArray[np.float64] | None:
    return cache.load(_scores_name(scorer_name, number), np.load)


def score_chunk(job_id: int, attempt: int, number: int, chunk: Sequence[Any], scorer_name: str) -> None:
    if not is_wanted(job_id, attempt, number):
        return
    with suppress(InputError):  # The job's own worker meets it too, and tells the manager.
        scorer = _scorer(scorer_name)
        corpus = tokenized_corpus(Chunk(*chunk), site_analyzer())
        if scorer and corpus:  # They are missing if the job has just ended, or its posts were removed.
            scores = scorer.score_table(corpus)
            cache.save(_scores_name(scorer_name, number), partial(np.save, arr=scores))


@lru_cache(maxsize=1)
def _scorer(name: str) -> Scorer | None:
    return cache.load(name, _LOADERS[name.rpartition(".")[2]])


def _scores_name(scorer_name: str, number: int) -> str:
    return f"{scorer_name}.{number}.npy"
