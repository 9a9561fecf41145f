"""Share a pass over the pool among the workers. Each piece is a Celery task for one chunk.

The job's own worker goes through the chunks from the first. Any free bulk workers take pieces from the last,
and leave their results in the cache. The job's worker uses each result that it finds, and works out the rest
itself. So nobody waits, and a lost message or a killed worker costs only the help that it would have given.
"""

import logging
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from annotation_site.analyzer import site_analyzer
from annotation_site.celery import BULK_QUEUE, app
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
from annotation_site.storage import cache
from annotation_site.storage.chunks import Chunk, ensure_tokenized, not_tokenized, tokenized_corpus
from pssa_core.errors import InputError
from pssa_core.learning.linear import Linear
from pssa_core.learning.model import Model, load_model
from pssa_core.pool import Scorer

logger = logging.getLogger(__name__)

TOKENIZE_TASK = "pssa.tokenize_chunk"
SCORE_TASK = "pssa.score_chunk"
# With fewer chunks, the job's worker has scored them all before another has loaded the scorer.
FEWEST_CHUNKS_TO_SHARE_SCORING = 4

_SCORER_LOADERS: dict[str, Callable[[IO[bytes]], Scorer]] = {
    Linear.__name__: Linear.load,
    Model.__name__: lambda file: load_model(file, site_analyzer()),
}


def offer_tokenizing(job: Job, chunks: list[Chunk]) -> None:
    if len(chunks) > 1:
        missing = not_tokenized(chunks, site_analyzer())
        _offer(job, TOKENIZE_TASK, [(number, each) for number, each in enumerate(chunks) if each in missing])


def offer_scoring(job: Job, chunks: list[Chunk], scorer: Scorer) -> str:
    """Return the scorer's name in the cache, by which `scores_from_others` finds the results."""
    name = f"{cache.job_folder(job.pk, job.attempt)}/{uuid.uuid4().hex}.{type(scorer).__name__}"
    cache.save(name, scorer.save)
    _offer(job, SCORE_TASK, list(enumerate(chunks)), name)
    return name


def scores_from_others(scorer_name: str, number: int) -> NDArray[np.float64] | None:
    return cache.load(_scores_name(scorer_name, number), np.load)


def tokenize_chunk(job_id: int, attempt: int, number: int, chunk: Sequence[Any]) -> None:
    if _is_wanted(job_id, attempt, number):
        with suppress(InputError):  # The job's own worker meets it too, and tells the manager.
            ensure_tokenized(Chunk(*chunk), site_analyzer())


def score_chunk(job_id: int, attempt: int, number: int, chunk: Sequence[Any], scorer_name: str) -> None:
    if not _is_wanted(job_id, attempt, number):
        return
    with suppress(InputError):
        scorer = _scorer(scorer_name)
        corpus = tokenized_corpus(Chunk(*chunk), site_analyzer())
        if scorer and corpus:  # They are missing if the job has just ended, or its posts were removed.
            scores = scorer.score_table(corpus)
            cache.save(_scores_name(scorer_name, number), partial(np.save, arr=scores))


def _offer(job: Job, task: str, pieces: list[tuple[int, Chunk]], *arguments: str) -> None:
    """The first piece is not offered, since the job's worker is about to begin it."""
    if len(pieces) < 2:
        return
    lifecycle.report(job, pieces_done=0)
    try:
        for number, chunk in reversed(pieces[1:]):
            app.send_task(task, [job.pk, job.attempt, number, chunk, *arguments], queue=BULK_QUEUE)
    except Exception as error:  # Whatever is wrong with the broker, the job's worker can go on alone.
        logger.warning("The pieces of job %s were not sent: %s", job.pk, error)


def _is_wanted(job_id: int, attempt: int, number: int) -> bool:
    """A piece is of no use once the job's own worker has reached it."""
    running = Job.objects.filter(pk=job_id, attempt=attempt, state=Job.State.RUNNING)
    return running.filter(pieces_done__lt=number).exists()


@lru_cache(maxsize=1)
def _scorer(name: str) -> Scorer | None:
    return cache.load(name, _SCORER_LOADERS[name.rpartition(".")[2]])


def _scores_name(scorer_name: str, number: int) -> str:
    return f"{scorer_name}.{number}.npy"
