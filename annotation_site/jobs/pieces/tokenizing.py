"""The piece that has MeCab read one chunk."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from annotation_site.analyzer import site_analyzer
from annotation_site.jobs.pieces.offers import Offers, is_wanted
from annotation_site.models import Job
from annotation_site.storage.chunks import Chunk, ensure_tokenized, is_tokenized
from pssa_core.errors import InputError

TASK = "pssa.tokenize_chunk"


def offer(job: Job, chunks: list[Chunk]) -> None:
    """Offer the chunks that no worker has read, from the last. The job's worker begins with the first."""
    analyzer = site_analyzer()
    missing = [number for number, chunk in enumerate(chunks) if not is_tokenized(chunk, analyzer)]
    if len(missing) > 1:
        offers = Offers(job, TASK)
        for number in reversed(missing[1:]):
            offers.send(number, chunks[number])


def tokenize_chunk(job_id: int, attempt: int, number: int, chunk: Sequence[Any]) -> None:
    if is_wanted(job_id, attempt, number):
        with suppress(InputError):  # The job's own worker meets it too, and tells the manager.
            ensure_tokenized(Chunk(*chunk), site_analyzer())
