"""Run one job, and record how it ended."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError

from annotation_site.actions.pool import erasing, erasure_preview, undoing
from annotation_site.actions.projects import deleting
from annotation_site.jobs import lifecycle, stored_pool
from annotation_site.jobs.handlers import (
    apply_model,
    draw_block,
    encode_pool,
    import_file,
    label_file,
    preview_plan,
    run_experiments,
    train_model,
)
from annotation_site.models import Job
from annotation_site.storage import disk
from pssa_core.errors import InputError, gettext_noop

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5

# For each kind: what does the work and finishes the job, and what cleans up and fails it.
_KINDS: dict[str, tuple[Callable[[Job], None], Callable[[Job, InputError], None]]] = {
    Job.Kind.IMPORT: (import_file.run_import, import_file.fail_import),
    Job.Kind.UNDO: (undoing.run_undo, undoing.fail_undo),
    Job.Kind.FIND: (erasure_preview.run_preview, lifecycle.fail),
    Job.Kind.REMOVE: (erasing.run_erasure, lifecycle.fail),
    Job.Kind.DELETE: (deleting.run_deletion, lifecycle.fail),
    Job.Kind.ENCODE: (encode_pool.run_encoding, lifecycle.fail),
    Job.Kind.IMITATE: (encode_pool.run_imitation, lifecycle.fail),
    Job.Kind.DRAW: (draw_block.run_draw, lifecycle.fail),
    Job.Kind.ANALYSE: (stored_pool.run_analysis, stored_pool.fail_analysis),
    Job.Kind.PREVIEW: (preview_plan.run_preview, lifecycle.fail),
    Job.Kind.TRAIN: (train_model.run_training, lifecycle.fail),
    Job.Kind.APPLY: (apply_model.run_applying, apply_model.fail_applying),
    Job.Kind.LABEL_FILE: (label_file.run_file_labelling, lifecycle.fail),
    Job.Kind.EXPERIMENT: (run_experiments.run_experiment, lifecycle.fail),
}


def run_job(job_id: int) -> None:
    job = lifecycle.claim(job_id)
    if job is None:
        return
    run, fail = _KINDS[job.kind]
    with lifecycle.heartbeat(job), suppress(lifecycle.Superseded):
        try:
            if job.attempt - job.restarts > MOST_ATTEMPTS:
                raise InputError(
                    gettext_noop(
                        "The job was cut off several times. Check the server's memory and disk space."
                    )
                )
            run(job)
            logger.info("Job %s (%s) took %.1f s", job.pk, job.kind, time.monotonic() - job.started)
        except lifecycle.Superseded:
            raise
        except InputError as error:
            logger.info("Job %s (%s) was refused: %s", job.pk, job.kind, error.template)
            fail(job, error)
        except Exception as error:
            logger.exception("Job %s (%s) failed", job.pk, job.kind)
            if disk.is_full(error):
                fail(job, InputError(disk.FULL))
            elif isinstance(error, OperationalError | InterfaceError):
                raise  # The database is away or busy: the job falls silent, and the sweep sends it again.
            else:
                template = gettext_noop("Unexpected error (%(name)s). The server's log has the details.")
                fail(job, InputError(template, name=type(error).__name__))
