"""The jobs that run BERT over a project's pool."""

import io
import time
from collections.abc import Callable, Sequence

import numpy as np
from django.conf import settings
from django.db import transaction

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Encoding, Job, Project, Stage, sql
from annotation_site.queries.projects.bert import latest_job
from annotation_site.queries.projects.plan import entries_of
from pssa_core.bert.stage import KnownScores, imitate
from pssa_core.bert.vectors import SAVED_AT_ONCE, Vectors
from pssa_core.errors import InputError, gettext_noop


class _Store:
    def __init__(self, job: Job, encoder: str) -> None:
        self._job, self._key = job, (job.project_id, encoder)

    def get(self, digests: Sequence[int]) -> dict[int, bytes]:
        return dict(
            sql.run(
                f"""SELECT digest, vector FROM annotation_site_encoding
                WHERE project_id = %s AND encoder = %s AND digest IN ({",".join(map(str, digests))})""",
                *self._key,
            )
        )

    def put(self, vectors: dict[int, bytes]) -> None:
        with transaction.atomic():
            lifecycle.report(self._job)
            rows = [(*self._key, *pair) for pair in vectors.items()]
            sql.insert(
                Encoding, ["project_id", "encoder", "digest", "vector"], rows, "ON CONFLICT DO NOTHING"
            )


def site_vectors(job: Job | None, encoder: str = "") -> Vectors:
    """With a job, they are kept for its project."""
    encoder = encoder or settings.ENCODER
    return Vectors(encoder, _Store(job, encoder) if job else None, settings.CACHE_DIR)


def run_encoding(job: Job) -> None:
    pool, vectors, done = stored_pool(job, with_words=False).pool, site_vectors(job), 0
    report = _now_and_then(job)
    for corpus in pool.corpora:
        for start in range(0, len(corpus), SAVED_AT_ONCE):
            done += len(vectors.vectors(corpus[start : start + SAVED_AT_ONCE]))
            report(done / len(pool))
    if seeds := list(job.project.seed_examples.values_list("normalized", flat=True)):
        vectors.vectors(seeds)
    lifecycle.finish(job, {"posts": done})


def run_imitation(job: Job) -> None:
    project = job.project
    stage = project.stages.filter(pk=job.parameters["stage"]).first()
    if stage is None:
        raise InputError(gettext_noop("The stage has been deleted."))
    stored, entries = stored_pool(job, with_words=False), entries_of(stage.dictionary)
    result = imitate(
        stored.pool, stage.as_plan(), entries, settings.ENCODER, project.seed, _now_and_then(job)
    )
    differences = {
        side: stored.post_ids[places].tolist() for side, places in result.report["differences"].items()
    }
    result.scores.save(file := io.BytesIO())
    with locked(project.pk) as project:
        lifecycle.finish_with_file(
            job, {**result.report, "differences": differences, "name": "scores.npz"}, file
        )
        advance(project)


def imitated_scores(project: Project, stage: Stage) -> KnownScores | None:
    job = latest_job(project, stage)
    if not job or not job.output:
        return None
    with job.output.open("rb") as file:
        return KnownScores.load(file)


def _now_and_then(job: Job) -> Callable[[float], None]:
    """Progress is written once a second at most, since each write keeps annotators waiting on SQLite."""
    last = [-np.inf]

    def report(done: float) -> None:
        if time.monotonic() > last[0] + 1:
            last[0] = time.monotonic()
            lifecycle.report(job, progress=0.99 * done)

    return report
