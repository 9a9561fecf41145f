"""Run one job, and record how it ended."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError

from annotation_site import disk
from annotation_site.actions import (
    analysing,
    applying,
    deleting,
    drawing,
    encoding,
    erasing,
    erasure_preview,
    experiments,
    file_labelling,
    importing,
    jobs,
    previewing,
    training,
    undoing,
)
from annotation_site.models import Job
from pssa_core.errors import InputError, gettext_noop

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5

# For each kind: what does the work and finishes the job, and what cleans up and fails it.
_KINDS: dict[str, tuple[Callable[[Job], None], Callable[[Job, InputError], None]]] = {
    Job.Kind.IMPORT: (importing.run_import, importing.fail_import),
    Job.Kind.UNDO: (undoing.run_undo, undoing.fail_undo),
    Job.Kind.FIND: (erasure_preview.run_preview, jobs.fail),
    Job.Kind.REMOVE: (erasing.run_erasure, jobs.fail),
    Job.Kind.DELETE: (deleting.run_deletion, jobs.fail),
    Job.Kind.ENCODE: (encoding.run_encoding, jobs.fail),
    Job.Kind.IMITATE: (encoding.run_imitation, jobs.fail),
    Job.Kind.DRAW: (drawing.run_draw, jobs.fail),
    Job.Kind.ANALYSE: (analysing.run_analysis, analysing.fail_analysis),
    Job.Kind.PREVIEW: (previewing.run_preview, jobs.fail),
    Job.Kind.TRAIN: (training.run_training, jobs.fail),
    Job.Kind.APPLY: (applying.run_applying, applying.fail_applying),
    Job.Kind.LABEL_FILE: (file_labelling.run_file_labelling, jobs.fail),
    Job.Kind.EXPERIMENT: (experiments.run_experiment, jobs.fail),
}


def run_job(job_id: int) -> None:
    job = jobs.claim(job_id)
    if job is None:
        return
    run, fail = _KINDS[job.kind]
    with jobs.heartbeat(job), suppress(jobs.Superseded):
        try:
            if job.attempt - job.restarts > MOST_ATTEMPTS:
                raise InputError(
                    gettext_noop(
                        "The job was cut off several times. Check the server's memory and disk space."
                    )
                )
            run(job)
            logger.info("Job %s (%s) took %.1f s", job.pk, job.kind, time.monotonic() - job.started)
        except jobs.Superseded:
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
