"""The job that runs a model over the whole pool, and keeps the opinions that it finds."""

import numpy as np
from django.db import transaction
from django.utils.timezone import localdate
from numpy.typing import NDArray

from annotation_site.actions.locking import locked
from annotation_site.actions.results.scoring import model_for
from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Finding, Job, Post, sql
from annotation_site.queries.batches import in_lists
from pssa_core.errors import InputError
from pssa_core.learning.model import Model

_COLUMNS = ("job_id", "post_id", "score", "labels", "day")
_POSITIVE_FROM = 0.5


def run(job: Job) -> None:
    model = model_for(job)
    stored = stored_pool(job)
    lifecycle.delete_rows(job, Finding, "job_id", job.pk)  # An attempt that was cut off may have left some.
    done = 0
    found = 0
    for table in stored.corpora.score_tables(model):
        post_ids = stored.post_ids[done : done + len(table)]
        done += len(table)
        positives = np.flatnonzero(table[:, 0] >= _POSITIVE_FROM).tolist()
        for batch in in_lists(positives, sql.BATCH_SIZE):
            rows = _findings(job, model, post_ids[batch], table[batch])
            with transaction.atomic():
                lifecycle.report_progress(job, done / len(stored.pool))
                sql.load(Finding, _COLUMNS, rows)
            found += len(rows)
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"posts": done, "found": found})
        project.uploads.filter(pk__in=np.unique(stored.uploads).tolist()).update(scored=True)
    _delete_earlier_findings(job)


def fail(job: Job, error: InputError) -> None:
    lifecycle.delete_rows(job, Finding, "job_id", job.pk)
    lifecycle.fail(job, error)


def _findings(
    job: Job, model: Model, post_ids: NDArray[np.int64], table: NDArray[np.float64]
) -> list[tuple[object, ...]]:
    scores = dict(zip(post_ids.tolist(), table.tolist(), strict=True))
    posts = Post.objects.filter(pk__in=scores).order_by("id")
    rows: list[tuple[object, ...]] = []
    for post_id, created_at in posts.values_list("id", "created_at"):
        prediction = model.prediction(scores[post_id])
        labels = f",{','.join(prediction.labels)},"
        day = localdate(created_at).isoformat() if created_at else None
        rows.append((job.pk, post_id, prediction.score, labels, day))
    return rows


def _delete_earlier_findings(job: Job) -> None:
    for earlier in job.project.jobs.filter(kind=Job.Kind.APPLY, pk__lt=job.pk):
        while sql.delete_batch(Finding, "job_id", earlier.pk):
            pass
