"""A project's posts as the library's `Pool`, for a job to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotation_site.analyzer import site_analyzer
from annotation_site.celery import BERT_QUEUE, BULK_QUEUE, LOOP_QUEUE
from annotation_site.jobs import lifecycle
from annotation_site.jobs.pieces import scoring, tokenizing
from annotation_site.models import Job, Post, Project
from annotation_site.queries.pool.listing import Listing
from annotation_site.storage.chunks import (
    Chunk,
    chunks_of,
    ensure_tokenized,
    listing_of,
    plain_corpus,
    tokenized_corpus,
)
from pssa_core.corpus import Corpus
from pssa_core.morphology import Analyzer
from pssa_core.pool import Corpora, Pool, Scorer

Result = TypeVar("Result")

_CORPORA_IN_MEMORY = 10
_SHARE_OF_READING = 0.9  # in the progress of a job that mostly reads the pool


class StoredCorpora(Corpora):
    """The pool's chunks, which are loaded as they are asked for. Other workers help with the slow passes."""

    def __init__(self, job: Job, chunks: list[Chunk], analyzer: Analyzer, *, with_words: bool) -> None:
        self._job = job
        self._chunks = chunks
        self._analyzer = analyzer
        self._with_words = with_words
        load = tokenized_corpus if with_words else plain_corpus
        self._load = lru_cache(_CORPORA_IN_MEMORY)(partial(load, analyzer=analyzer))

    def __len__(self) -> int:
        return len(self._chunks)

    def __getitem__(self, index: Any) -> Any:
        return self._load(self._chunks[index])

    def tokenize(self) -> None:
        tokenizing.offer(self._job, self._chunks)
        for done, chunk in enumerate(self._chunks, 1):
            ensure_tokenized(chunk, self._analyzer)
            self._report(done)

    def each(self, function: Callable[[Corpus], Result]) -> Iterator[Result]:
        if self._with_words:
            tokenizing.offer(self._job, self._chunks)
        for done, corpus in enumerate(self, 1):
            result = function(corpus)
            self._report(done)
            yield result

    def score_tables(self, scorer: Scorer) -> Iterator[NDArray[np.float64]]:
        if not self._is_worth_sharing_scoring():
            yield from self.each(scorer.score_table)
            return
        scorer_name = scoring.offer(self._job, self._chunks, scorer)
        for number in range(len(self)):
            scores = scoring.scores_from_others(scorer_name, number)
            if scores is None:
                scores = scorer.score_table(self[number])
            self._report(number + 1)
            yield scores

    def _is_worth_sharing_scoring(self) -> bool:
        """An encoder stays in its own process, since it takes seconds to load."""
        job = self._job
        uses_encoder = job.queue == BERT_QUEUE or job.project.use_encoder
        is_large = sum(chunk.size for chunk in self._chunks) >= scoring.FEWEST_POSTS
        return self._with_words and is_large and not uses_encoder

    def _report(self, done: int) -> None:
        """This raises if posts were removed meanwhile, so no result of a changed chunk is used."""
        if self._job.queue in (LOOP_QUEUE, BULK_QUEUE):
            lifecycle.report(self._job, pieces_done=done, progress=_SHARE_OF_READING * done / len(self))
        else:  # Reading the pool is only a part of these jobs, which report their own progress.
            lifecycle.report(self._job, pieces_done=done)


@dataclass(frozen=True)
class StoredPool:
    pool: Pool
    corpora: StoredCorpora
    post_ids: NDArray[np.int64]
    uploads: NDArray[np.int64]  # the id of each post's upload

    def marks(self, post_ids: Iterable[int]) -> NDArray[np.bool_]:
        """Return True at the positions of these posts."""
        return np.isin(self.post_ids, list(post_ids))


def stored_pool(job: Job, *, with_words: bool = True) -> StoredPool:
    analyzer = site_analyzer()
    uploads = job.project.uploads.filter(complete=True).order_by("id")
    listings = {upload: listing_of(upload) for upload in uploads}
    chunks = [chunk for upload, listing in listings.items() for chunk in chunks_of(upload, listing)]
    corpora = StoredCorpora(job, chunks, analyzer, with_words=with_words)
    post_ids = _joined(listing.ids for listing in listings.values())
    upload_ids = _joined(np.full(len(listing.ids), upload.pk) for upload, listing in listings.items())
    domains = _domains(job.project, listings.values(), corpora)
    pool = Pool(corpora, domains, partial(_texts_at, job, post_ids), analyzer)
    return StoredPool(pool, corpora, post_ids, upload_ids)


def _joined(arrays: Iterable[NDArray[np.int64]]) -> NDArray[np.int64]:
    return np.concatenate([np.empty(0, np.int64), *arrays])


def _domains(project: Project, listings: Iterable[Listing], corpora: StoredCorpora) -> list[str]:
    if project.domains_by == Project.DomainsBy.KEYWORDS:
        return list(chain.from_iterable(corpora.each(project.keyword_domains.of_each)))
    if project.domains_by == Project.DomainsBy.COLUMN:
        return list(chain.from_iterable(listing.domains for listing in listings))
    return [""] * sum(len(listing.ids) for listing in listings)


def _texts_at(job: Job, post_ids: NDArray[np.int64], positions: Sequence[int]) -> list[str]:
    wanted = post_ids[list(positions)].tolist()
    posts = Post.objects.only("normalized").in_bulk(wanted)
    if len(posts) < len(set(wanted)):  # Some have just been removed, which restarts this job.
        lifecycle.report(job)
    return [posts[pk].normalized for pk in wanted]
