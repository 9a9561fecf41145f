"""The life of a job row: sent, claimed, heard from, ended."""

import logging
import time
from functools import partial
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from annotation_site.celery import app
from annotation_site.jobs.kinds import PoolUse, kinds_with
from annotation_site.models import Job, Project
from annotation_site.models.sql import delete_batch
from annotation_site.queries.jobs import SILENCE
from pssa_core.errors import InputError, gettext_noop

logger = logging.getLogger(__name__)

RUN_TASK = "pssa.run_job"

_ENOUGH_FOR_A_PACE = 0.01  # the share of a job that must be done before its time left is estimated
_MOST_PROGRESS = 0.99  # The last hundredth is for finishing.
_SECONDS_BETWEEN_REPORTS = 1
_PAUSE_SECONDS = 0.05


class Superseded(Exception):
    """Another attempt has taken the job over, so this one must write nothing more."""


def enqueue(project: Project, kind: Job.Kind, source: str = "", **parameters: object) -> Job:
    job = Job.objects.create(project=project, kind=kind, source=source, parameters=parameters)
    send(job)
    return job


def send(job: Job) -> None:
    transaction.on_commit(partial(_publish, job))


def _publish(job: Job) -> None:
    try:
        app.send_task(RUN_TASK, [job.pk], queue=job.queue)
    except Exception as error:  # Whatever is wrong with the broker, the row is safe and the sweep resends it.
        logger.warning("Job %s was not sent: %s", job.pk, error)


def resend_silent() -> None:
    now = timezone.now()
    silent_since = now - SILENCE
    for job in Job.objects.filter(state__in=Job.PENDING, heard_at__lt=silent_since, sent_at__lt=silent_since):
        Job.objects.filter(pk=job.pk).update(sent_at=now)
        send(job)


def claim(job_id: int) -> Job | None:
    """Return the job if it is this worker's turn to run it. A repeated message gets None."""
    job = Job.objects.filter(pk=job_id).first()
    if job is None or in_line(job).filter(pk__lt=job.pk).exists():
        return None
    now = timezone.now()
    is_free = Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, heard_at__lt=now - SILENCE)
    unclaimed = Job.objects.filter(is_free, pk=job.pk, attempt=job.attempt)
    if not unclaimed.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heard_at=now, progress=0):
        return None
    job.attempt += 1
    job.started = time.monotonic()
    return job


def in_line(job: Job) -> QuerySet[Job]:
    """Return the pending jobs that run one at a time with this one, in their order.

    Those are the project's jobs of its kind. All kinds that take the pool in turn share one line.
    """
    in_turn = kinds_with(PoolUse.IN_TURN)
    kinds = in_turn if job.kind in in_turn else [job.kind]
    return Job.objects.filter(project=job.project_id, kind__in=kinds, state__in=Job.PENDING).order_by("id")


def wait_for(job: Job, seconds: float) -> None:
    """Return when it has ended or the time is up, with its state read again."""
    deadline = time.monotonic() + seconds
    while job.pending and time.monotonic() < deadline:
        _pause()
        # One that has been deleted meanwhile has ended too.
        job.state = Job.objects.filter(pk=job.pk).values_list("state", flat=True).first() or Job.State.FAILED


def _pause() -> None:
    time.sleep(_PAUSE_SECONDS)


def report(job: Job, **changes: object) -> None:
    """Call this inside each transaction of a job, so that a superseded attempt is rolled back."""
    progress = changes.get("progress")
    if isinstance(progress, float) and progress > _ENOUGH_FOR_A_PACE:
        changes["seconds_left"] = (time.monotonic() - job.started) * (1 - progress) / progress
    own_attempt = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
    if not own_attempt.update(heard_at=timezone.now(), **changes):
        raise Superseded


def report_progress(job: Job, share_done: float, **changes: object) -> None:
    report(job, progress=_MOST_PROGRESS * share_done, **changes)


class Progress:
    """It writes a job's progress once a second at most, since annotators wait for each write on SQLite."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._next_at = time.monotonic()

    def report(self, share_done: float) -> None:
        if time.monotonic() >= self._next_at:
            self._next_at = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            report_progress(self._job, share_done)


def delete_rows(job: Job, model: type[Model], column: str, value: int) -> None:
    """Delete the rows with that value in short transactions, so that annotators are not kept waiting."""
    has_more = True
    while has_more:
        with transaction.atomic():
            report(job)
            has_more = delete_batch(model, column, value)


def finish(job: Job, result: dict[str, object]) -> None:
    _end(job, state=Job.State.DONE, progress=1, result=result)


def finish_with_file(job: Job, result: dict[str, object], file: IO[bytes]) -> None:
    output = default_storage.save(f"outputs/{get_random_string(24)}", File(file))
    try:
        _end(job, state=Job.State.DONE, progress=1, result=result, output=output)
    except Superseded:
        default_storage.delete(output)
        raise


def remove(job: Job) -> None:
    """Delete the job and its files. One that is still running stops at its next report."""
    for file in (job.source, job.output):
        transaction.on_commit(partial(file.delete, save=False), robust=True)
    following = in_line(job).exclude(pk=job.pk).first()
    job.delete()
    if following:
        send(following)


def restart(job: Job) -> None:
    """Run a job again, since what it has read is out of date. This attempt stops at its next report."""
    # Neither this attempt nor the number that is skipped to end it counts as a failure.
    Job.objects.filter(pk=job.pk).update(
        state=Job.State.QUEUED, attempt=F("attempt") + 1, restarts=F("restarts") + 2
    )
    send(job)


def cancel(job: Job) -> None:
    """End the job and leave its row, so that the work is not asked for again by itself."""
    failure = {"template": gettext_noop("It was cancelled."), "values": {}}
    Job.objects.filter(pk=job.pk, state__in=Job.PENDING).update(state=Job.State.FAILED, failure=failure)
    _send_the_next(job)


def fail(job: Job, error: InputError) -> None:
    _end(job, state=Job.State.FAILED, failure={"template": error.template, "values": error.values})


def _end(job: Job, **changes: object) -> None:
    report(job, source="", seconds_left=None, **changes)
    transaction.on_commit(partial(job.source.delete, save=False), robust=True)
    _send_the_next(job)


def _send_the_next(job: Job) -> None:
    if following := in_line(job).first():
        send(following)
