"""Run one job, and record how it ended."""

import logging
import time
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from django.db import InterfaceError, OperationalError
from django.db.models import F

from annotation_site.jobs import heartbeats, lifecycle
from annotation_site.models import Job
from annotation_site.storage import cache, disk
from annotation_site.storage.errors import StorageError
from pssa_core.errors import InputError, gettext_noop

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5
_CUT_OFF = gettext_noop("The job was cut off several times. Check the server's memory and disk space.")
_UNEXPECTED = gettext_noop("Unexpected error (%(name)s). The server's log has the details.")


def handler_of(kind: str) -> ModuleType:
    """Return the module that has `run(job)`, and `fail(job, error)` if a failure needs cleaning up."""
    return import_module(f"annotation_site.jobs.handlers.{Job.Kind(kind).handler}")


def run_job(job_id: int) -> None:
    job = lifecycle.claim(job_id)
    if job is None:
        return
    with heartbeats.during(job), suppress(lifecycle.Superseded):
        if error := _attempt(job):
            fail = getattr(handler_of(job.kind), "fail", lifecycle.fail)
            fail(job, error)
    with suppress(StorageError):  # The sweep tries again.
        cache.delete_outdated()  # The files of its pieces are of no more use.


def _attempt(job: Job) -> InputError | None:
    """Return what to tell the manager, if the job cannot be done."""
    try:
        if job.attempt - job.restarts > MOST_ATTEMPTS:
            raise InputError(_CUT_OFF)
        handler_of(job.kind).run(job)
    except lifecycle.Superseded:
        raise
    except InputError as error:
        logger.info("Job %s (%s) was refused: %s", job.pk, job.kind, error.template)
        return error
    except StorageError as error:
        # The job falls silent, and the sweep sends it again. This attempt does not count against it.
        logger.warning("Job %s (%s) waits for S3: %s", job.pk, job.kind, error)
        lifecycle.report(job, restarts=F("restarts") + 1)
        return None
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        if disk.is_full(error):
            return InputError(disk.FULL)
        if isinstance(error, OperationalError | InterfaceError):
            raise  # The database is away or busy: the job falls silent, and the sweep sends it again.
        return InputError(_UNEXPECTED, name=type(error).__name__)
    logger.info("Job %s (%s) took %.1f s", job.pk, job.kind, time.monotonic() - job.started)
    return None
