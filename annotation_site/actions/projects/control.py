"""A manager's start, pause, resume and stop."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.bert_requests import prepare_bert
from annotation_site.actions.projects.loop import advance, finish_project
from annotation_site.models import Job, Project
from annotation_site.queries.projects.plan import obstacle_to_running, pilot_is_over

PILOT_SIZE = 20


def start(project: Project) -> None:
    """Unlike `resume`, a repeated start never takes a finished project into another paid block."""
    with locked(project.pk) as project:
        if project.state == Project.State.FINISHED:
            raise ValidationError(_("The project has finished. Resume it to go on."))
        _run(project)


def pilot(project: Project) -> None:
    """Start, and pause for review once a few posts are decided."""
    with locked(project.pk) as project:
        if project.state != Project.State.DRAFT:
            raise ValidationError(_("A pilot comes before the start."))
        project.pilot_size = project.pilot_size or PILOT_SIZE
        _run(project)


def resume(project: Project) -> None:
    with locked(project.pk) as project:
        _run(project)


def pause(project: Project) -> None:
    with locked(project.pk) as project:
        _require_under_way(project)
        project.state = Project.State.PAUSED
        project.save(update_fields=["state"])
        audit.record(project.pk, audit.Action.PAUSE)


def stop(project: Project) -> None:
    with locked(project.pk) as project:
        _require_under_way(project)
        finish_project(project, Project.STOPPED)
        audit.record(project.pk, audit.Action.STOP)


def retry(project: Project) -> None:
    """Run a failed draw again, and any BERT work that is missing."""
    with locked(project.pk) as project:
        project.jobs.filter(kind=Job.Kind.DRAW, state=Job.State.FAILED).delete()
        prepare_bert(project, retry=True)
        advance(project)


CONTROLS: dict[str, Callable[[Project], None]] = {
    control.__name__: control for control in (start, pilot, pause, resume, stop, retry)
}


def _run(project: Project) -> None:
    if project.state == Project.State.RUNNING:
        return
    if obstacle := obstacle_to_running(project):
        raise ValidationError(obstacle)
    project.state = Project.State.RUNNING
    project.end_reason = ""
    if pilot_is_over(project):
        project.pilot_size = 0
    project.save(update_fields=["state", "end_reason", "pilot_size"])
    audit.record(project.pk, audit.Action.START)
    advance(project)


def _require_under_way(project: Project) -> None:
    if project.state not in (Project.State.RUNNING, Project.State.PAUSED):
        raise ValidationError(_("The project is not running."))
