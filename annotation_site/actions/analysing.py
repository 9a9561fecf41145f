"""A project's posts as the library takes them. MeCab reads each once, and its work is kept."""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation_site.actions import jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.celery import BULK_QUEUE, LOOP_QUEUE
from annotation_site.models import Analysis, Job, Post, Project
from annotation_site.queries.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.pool import pool_posts
from pssa_core.corpus import Contexts, Corpus
from pssa_core.domains import KeywordDomains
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


@dataclass(frozen=True)
class StoredPool:
    pool: Pool
    post_ids: NDArray[np.int64]
    uploads: NDArray[np.int64]  # of each post

    def marks(self, post_ids: Any) -> NDArray[np.bool_]:
        return np.isin(self.post_ids, list(post_ids))


class _Corpora(Sequence[Corpus]):
    def __init__(self, runs: list[Run], load: Callable[[Run], Corpus], job: Job) -> None:
        self._runs, self._load, self._job = runs, lru_cache(_CORPORA_IN_MEMORY)(load), job
        self._furthest = 0

    def __len__(self) -> int:
        return len(self._runs)

    def __getitem__(self, index: Any) -> Any:
        corpus = self._load(self._runs[index])
        corpus.find_contexts = partial(_contexts, self._runs[index])
        self._furthest = max(self._furthest, index + 1)
        # Reading the pool is most of a draw, a preview or an analysis. Other jobs report for themselves.
        jobs.report(
            self._job,
            **(
                {"progress": 0.9 * self._furthest / len(self)}
                if self._job.queue in (LOOP_QUEUE, BULK_QUEUE)
                else {}
            ),
        )
        return corpus


def site_analyzer() -> Analyzer:
    return Analyzer(settings.MECAB_DICTIONARY)


def stored_pool(job: Job, *, with_words: bool = True) -> StoredPool:
    project, analyzer = job.project, site_analyzer()
    runs, ids, columns = [], [], []
    for batch in pool_posts(project, "upload_id", "domain"):
        runs.append(Run(batch[0][1], batch[0][0], batch[-1][0]))
        ids.append(np.array([row[:2] for row in batch]))
        columns += [sys.intern(row[2]) for row in batch]
    post_ids, uploads = np.concatenate([np.empty((0, 2), np.int64), *ids]).T
    corpora = _Corpora(
        runs,
        partial(_analysed, job=job, analyzer=analyzer) if with_words else partial(_plain, analyzer=analyzer),
        job,
    )

    def texts_at(positions: Sequence[int]) -> list[str]:
        wanted = post_ids[list(positions)].tolist()
        posts = Post.objects.only("normalized").in_bulk(wanted)
        if len(posts) < len(set(wanted)):  # Some have just been removed, which restarts this job.
            jobs.report(job)
        return [posts[pk].normalized for pk in wanted]

    return StoredPool(
        Pool(corpora, _domains(project, columns, corpora), texts_at, analyzer), post_ids, uploads
    )


def run_analysis(job: Job) -> None:
    for _ in stored_pool(job).pool.corpora:
        pass
    with locked(job.project_id) as project:
        jobs.finish(job, {})
        advance(project)


def fail_analysis(job: Job, error: InputError) -> None:
    """The draw tries again, and shows the manager the error if it comes again."""
    with locked(job.project_id) as project:
        jobs.fail(job, error)
        advance(project)


def _domains(project: Project, columns: list[str], corpora: Sequence[Corpus]) -> list[str]:
    if project.domains_by == Project.DomainsBy.KEYWORDS:
        keywords = KeywordDomains({domain["name"]: domain["keywords"] for domain in project.domain_keywords})
        return [keywords.domain(text) for corpus in corpora for text in corpus]
    return columns if project.domains_by == Project.DomainsBy.COLUMN else [""] * len(columns)


def _posts(run: Run) -> QuerySet[Post]:
    return Post.objects.filter(upload=run.upload, pk__range=(run.first, run.last)).order_by("id")


def _contexts(run: Run) -> Contexts:
    return contexts(list(_posts(run).values_list(*CONTEXT_FIELDS)))


def _plain(run: Run, analyzer: Analyzer) -> Corpus:
    return Corpus(_posts(run).values_list("normalized", flat=True), analyzer)


def _analysed(run: Run, job: Job, analyzer: Analyzer) -> Corpus:
    key = {"upload_id": run.upload, "first_post": run.first, "mecab_dictionary": analyzer.name}
    if saved := Analysis.objects.filter(**key).first():
        return Corpus.load(io.BytesIO(saved.corpus))
    corpus, file = _plain(run, analyzer), io.BytesIO()
    builtin_cues().hits(corpus)
    word_hashes(corpus)
    corpus.save(file)
    with suppress(IntegrityError), transaction.atomic():  # Another job was first, or the upload is gone.
        jobs.report(job)
        Analysis.objects.create(**key, corpus=file.getvalue())
    return corpus
