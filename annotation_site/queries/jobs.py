"""A project's background jobs, and whether a worker is attending to them."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from annotation_site.models import Job, Project

HEARTBEAT = timedelta(seconds=5)
SILENCE = timedelta(seconds=30)  # after this, a job is sent again
UNATTENDED = 3 * HEARTBEAT


def pending_imports(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=Job.Kind.IMPORT, state__in=Job.PENDING)


def pending_undos(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=Job.Kind.UNDO, state__in=Job.PENDING)


def pool_is_being_prepared(project: Project) -> bool:
    return project.jobs.filter(kind__in=[Job.Kind.IMPORT, Job.Kind.TOKENIZE], state__in=Job.PENDING).exists()


def jobs_of(project: Project, kind: Job.Kind) -> QuerySet[Job]:
    """Return them with the latest first."""
    return project.jobs.filter(kind=kind).order_by("-id")


def unfinished_draw(project: Project) -> Job | None:
    return project.jobs.filter(kind=Job.Kind.DRAW).exclude(state=Job.State.DONE).first()


def lacks_worker(project: Project, now: datetime) -> bool:
    """Tell whether a job of this project is waiting while no worker is busy with any job in its queue."""
    alive = Job.objects.filter(state=Job.State.RUNNING, heard_at__gte=now - UNATTENDED)
    waiting = project.jobs.filter(state__in=Job.PENDING, heard_at__lt=now - UNATTENDED)
    return bool({job.queue for job in waiting} - {job.queue for job in alive})
