"""Offer a piece to the bulk workers, and tell whether it is still wanted."""

import logging
from typing import Any

from annotation_site.celery import BULK_QUEUE, app
from annotation_site.jobs import lifecycle
from annotation_site.models import Job

logger = logging.getLogger(__name__)


class Offers:
    """One pass of a job. Its pieces are numbered from 0, and its worker reports `pieces_done` as it goes."""

    def __init__(self, job: Job, task: str) -> None:
        self._job = job
        self._task = task
        self._broker_is_up = True
        lifecycle.report(job, pieces_done=0)

    def send(self, number: int, *arguments: Any) -> None:
        if not self._broker_is_up:
            return
        try:
            app.send_task(self._task, [self._job.pk, self._job.attempt, number, *arguments], queue=BULK_QUEUE)
        except Exception as error:  # Whatever is wrong with the broker, the job's worker can go on alone.
            logger.warning("The pieces of job %s were not sent: %s", self._job.pk, error)
            self._broker_is_up = False


def is_wanted(job_id: int, attempt: int, number: int) -> bool:
    """A piece is of no use once the job's own worker has reached it."""
    running = Job.objects.filter(pk=job_id, attempt=attempt, state=Job.State.RUNNING)
    return running.filter(pieces_done__lt=number).exists()
