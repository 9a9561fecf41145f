"""A project's posts as the library takes them. MeCab reads each once, and its work is kept."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.celery import BERT_QUEUE, BULK_QUEUE, LOOP_QUEUE
from annotation_site.jobs import lifecycle
from annotation_site.jobs.sharing import share_out
from annotation_site.models import Job, Post, Project
from annotation_site.queries.pool.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.pool.listing import Listing
from annotation_site.storage import cache
from pssa_core.corpus import CORPUS_SIZE, Contexts, Corpus
from pssa_core.errors import InputError
from pssa_core.learning.features import builtin_cues, word_hashes
from pssa_core.morphology import Analyzer
from pssa_core.pool import Pool

_CORPORA_IN_MEMORY = 10


class Run(NamedTuple):
    """Consecutive posts of one upload."""

    upload: int
    first: int
    last: int
    fingerprint: str  # of which posts they are, in this database


@dataclass(frozen=True)
class StoredPool:
    pool: Pool
    post_ids: NDArray[np.int64]
    uploads: NDArray[np.int64]  # of each post

    def marks(self, post_ids: Any) -> NDArray[np.bool_]:
        return np.isin(self.post_ids, list(post_ids))


class _Corpora(Sequence[Corpus]):
    def __init__(self, runs: list[Run], load: Callable[[Run], Corpus], job: Job) -> None:
        self._runs, self._load, self._job = runs, load, job
        self._in_memory = lru_cache(_CORPORA_IN_MEMORY)(load)

    def __len__(self) -> int:
        return len(self._runs)

    def __getitem__(self, index: Any) -> Any:
        return self._in_memory(self._runs[index])

    def spread(self, function: Callable[[Corpus], Any]) -> Iterator[Any]:
        job = self._job
        if job.queue == BERT_QUEUE or job.project.use_encoder:  # An encoder stays in its own process.
            results: Iterator[Any] = map(function, self)
        else:
            results = share_out(job, partial(_applied, function, self._load), self._runs)
        # Reading the pool is most of a draw, a preview or an analysis. Other jobs report for themselves.
        shows_progress = job.queue in (LOOP_QUEUE, BULK_QUEUE)
        for done, result in enumerate(results, 1):
            lifecycle.report(job, **({"progress": 0.9 * done / len(self)} if shows_progress else {}))
            yield result


def site_analyzer() -> Analyzer:
    return Analyzer(settings.MECAB_DICTIONARY)


def stored_pool(job: Job, *, with_words: bool = True) -> StoredPool:
    project, analyzer = job.project, site_analyzer()
    runs, ids, columns = [], {0: np.empty(0, np.int64)}, []
    erasures = project.jobs.filter(kind=Job.Kind.REMOVE).count()
    for upload in project.uploads.filter(complete=True).order_by("id"):
        # Another database on the same data folder has the same ids, but not the same times.
        stamp = f"{upload.created_at:%Y%m%d%H%M%S%f}"
        listing = cache.kept(
            job, upload.pk, f"{stamp} {upload.kept} {erasures}", Listing, partial(Listing.of, upload)
        )
        ids[upload.pk] = listing.ids
        columns += listing.domains
        for own in (listing.ids[at : at + CORPUS_SIZE] for at in range(0, len(listing.ids), CORPUS_SIZE)):
            runs.append(
                Run(upload.pk, int(own[0]), int(own[-1]), f"{stamp}-{own[0]}-{zlib.crc32(own.tobytes())}")
            )
    post_ids, uploads = np.concatenate([*ids.values()]), np.repeat([*ids], list(map(len, ids.values())))
    corpora = _Corpora(runs, partial(_corpus, job, analyzer, with_words), job)

    def texts_at(positions: Sequence[int]) -> list[str]:
        wanted = post_ids[list(positions)].tolist()
        posts = Post.objects.only("normalized").in_bulk(wanted)
        if len(posts) < len(set(wanted)):  # Some have just been removed, which restarts this job.
            lifecycle.report(job)
        return [posts[pk].normalized for pk in wanted]

    domains = _domains(project, columns, corpora)
    return StoredPool(Pool(corpora, domains, texts_at, analyzer, corpora.spread), post_ids, uploads)


def run_analysis(job: Job) -> None:
    posts = sum(stored_pool(job).pool.each(len))
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"posts": posts})
        advance(project)


def fail_analysis(job: Job, error: InputError) -> None:
    """The draw tries again, and shows the manager the error if it comes again."""
    with locked(job.project_id) as project:
        lifecycle.fail(job, error)
        advance(project)


def _domains(project: Project, columns: list[str], corpora: _Corpora) -> list[str]:
    if project.domains_by == Project.DomainsBy.KEYWORDS:
        return list(chain.from_iterable(corpora.spread(project.keyword_domains.of_each)))
    return columns if project.domains_by == Project.DomainsBy.COLUMN else [""] * len(columns)


def _applied(function: Callable[[Corpus], Any], load: Callable[[Run], Corpus], run: Run) -> Any:
    return function(load(run))


def _corpus(job: Job, analyzer: Analyzer, with_words: bool, run: Run) -> Corpus:
    if with_words:
        name = f"{run.fingerprint} {analyzer.name}"
        corpus = cache.kept(job, run.upload, name, Corpus, partial(_analysed, run, analyzer))
    else:
        corpus = _plain(run, analyzer)
    corpus.find_contexts = partial(_contexts, run)
    return corpus


def _posts(run: Run) -> QuerySet[Post]:
    return Post.objects.filter(upload=run.upload, pk__range=(run.first, run.last)).order_by("id")


def _contexts(run: Run) -> Contexts:
    return contexts(list(_posts(run).values_list(*CONTEXT_FIELDS)))


def _plain(run: Run, analyzer: Analyzer) -> Corpus:
    return Corpus(_posts(run).values_list("normalized", flat=True), analyzer)


def _analysed(run: Run, analyzer: Analyzer) -> Corpus:
    corpus = _plain(run, analyzer)
    builtin_cues().hits(corpus)
    word_hashes(corpus)
    return corpus
