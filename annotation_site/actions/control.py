"""A manager's start, pause, resume and stop."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance, finish_project
from annotation_site.models import Job, Project
from annotation_site.queries.jobs import unfinished_draw
from annotation_site.queries.plan import obstacle_to_running


def start(project: Project) -> None:
    """Unlike `resume`, a repeated start never takes a finished project into another paid block."""
    with locked(project.pk) as project:
        if project.state == Project.State.FINISHED:
            raise ValidationError(_("The project has finished. Resume it to go on."))
        _run(project)


def resume(project: Project) -> None:
    with locked(project.pk) as project:
        _run(project)


def pause(project: Project) -> None:
    with locked(project.pk) as project:
        _require_under_way(project)
        project.state = Project.State.PAUSED
        project.save(update_fields=["state"])


def stop(project: Project) -> None:
    with locked(project.pk) as project:
        _require_under_way(project)
        finish_project(project, Project.STOPPED)


def retry(project: Project) -> None:
    """Run a failed draw again."""
    with locked(project.pk) as project:
        job = unfinished_draw(project)
        if job and job.state == Job.State.FAILED:
            job.delete()
            advance(project)


CONTROLS: dict[str, Callable[[Project], None]] = {
    control.__name__: control for control in (start, pause, resume, stop, retry)
}


def _run(project: Project) -> None:
    if project.state == Project.State.RUNNING:
        return
    if obstacle := obstacle_to_running(project):
        raise ValidationError(obstacle)
    project.state, project.end_reason = Project.State.RUNNING, ""
    project.save(update_fields=["state", "end_reason"])
    advance(project)


def _require_under_way(project: Project) -> None:
    if project.state not in (Project.State.RUNNING, Project.State.PAUSED):
        raise ValidationError(_("The project is not running."))
