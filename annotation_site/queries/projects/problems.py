"""Why the work is stuck, and what the manager can do about it."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from annotation_site.models import Job, Project
from annotation_site.queries.crowd.checks import resting_checks
from annotation_site.queries.jobs import lacks_worker, unfinished_draw
from annotation_site.queries.labelling import queue
from annotation_site.queries.pool.uploads import latest_upload
from annotation_site.queries.projects.bert import awaited_job


@dataclass(frozen=True)
class Problem:
    code: str
    message: str


def problems(project: Project, now: datetime) -> list[Problem]:
    found = [
        _missing_worker(project, now),
        _failed_draw(project),
        _failed_import(project),
        _resting_checks(project),
        _lack_of_people(project, now) if _has_work(project) else None,
    ]
    return [problem for problem in found if problem]


def _missing_worker(project: Project, now: datetime) -> Problem | None:
    if not lacks_worker(project, now):
        return None
    message = _(
        "No background worker is responding, so uploads and new blocks are waiting. Restart PSSA, or ask "
        "whoever runs the server to check the worker and Redis. The work then carries on by itself."
    )
    return Problem("no_worker", message)


def _failed_draw(project: Project) -> Problem | None:
    job = unfinished_draw(project) or awaited_job(project)
    if not job or job.state != Job.State.FAILED:
        return None
    message = _("The next block could not be drawn. %(error)s Put that right, then try again.")
    return Problem("draw_failed", message % {"error": job.error})


def _failed_import(project: Project) -> Problem | None:
    """Report the latest upload's failure, until a block is drawn after it."""
    upload = latest_upload(project)
    if not upload or upload.job.state != Job.State.FAILED:
        return None
    if project.blocks.filter(drawn_at__gt=upload.created_at).exists():
        return None
    message = _("Nothing was imported from %(name)s. %(error)s")
    return Problem("import_failed", message % {"name": upload.name, "error": upload.job.error})


def _resting_checks(project: Project) -> Problem | None:
    resting = resting_checks(project).count() if project.quality_checks else 0
    if not resting:
        return None
    message = _(
        "The guideline or the labels have changed, so %(count)s practice and check items are resting. "
        "They test nobody until you have looked at them and kept those that still fit."
    )
    return Problem("checks_resting", message % {"count": resting})


def _has_work(project: Project) -> bool:
    if project.state == Project.State.RUNNING:
        return True
    return project.serves_items and queue.open_items(project).exists()


def _lack_of_people(project: Project, now: datetime) -> Problem | None:
    invited = queue.invited(project).count()
    if invited < project.votes and not project.batches.exists():
        message = _(
            "There are too few annotators: each post needs %(votes)s, and the project has %(invited)s. "
            "Invite more, or lower “People per post” in the settings."
        )
        return Problem("too_few_annotators", message % {"votes": project.votes, "invited": invited})
    items = queue.open_items(project)
    if items.exists() and not queue.answerable(items, queue.around(project, now)).exists():
        message = _(
            "Nobody who can answer the remaining posts is working now. "
            "Ask the annotators to open their links, or invite more."
        )
        return Problem("nobody_working", message)
    return None
