"""The job that runs a model over the whole pool, and keeps the opinions that it finds."""

from itertools import islice

import numpy as np
from django.db import transaction
from django.utils.timezone import localdate

from annotation_site.actions.locking import locked
from annotation_site.actions.results.scoring import model_for
from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Finding, Job, Post
from annotation_site.models.sql import BATCH_SIZE, delete_batch, load
from pssa_core.errors import InputError

_COLUMNS = ("job_id", "post_id", "score", "labels", "day")


def run_applying(job: Job) -> None:
    model, stored = model_for(job), stored_pool(job)
    lifecycle.delete_rows(job, Finding, "job_id", job.pk)  # of an attempt that was cut off
    done = found = 0
    for table in stored.pool.each(model.score_table):
        positives = iter(np.flatnonzero(table[:, 0] >= 0.5).tolist())
        while batch := {int(stored.post_ids[done + at]): at for at in islice(positives, BATCH_SIZE)}:
            rows = []
            for post, date in (
                Post.objects.filter(pk__in=batch).order_by("id").values_list("id", "created_at")
            ):
                score, _, labels, _ = model.prediction(table[batch[post]].tolist())
                day = date and localdate(date).isoformat()
                rows.append((job.pk, post, score, f",{','.join(labels)},", day))
            with transaction.atomic():
                lifecycle.report(job, progress=0.99 * (done + len(table)) / len(stored.pool))
                load(Finding, _COLUMNS, rows)
            found += len(rows)
        done += len(table)
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"posts": done, "found": found})
        project.uploads.filter(pk__in=np.unique(stored.uploads).tolist()).update(scored=True)
    for earlier in job.project.jobs.filter(kind=Job.Kind.APPLY, pk__lt=job.pk):
        while delete_batch(Finding, "job_id", earlier.pk):
            pass


def fail_applying(job: Job, error: InputError) -> None:
    lifecycle.delete_rows(job, Finding, "job_id", job.pk)
    lifecycle.fail(job, error)
