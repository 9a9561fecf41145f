"""Delete a project. It is out of everybody's reach at once, and a job then removes its rows and files."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site import models
from annotation_site.actions.locking import locked
from annotation_site.actions.pool.uploads import discard_staged
from annotation_site.actions.projects.loop import finish_project
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project
from pssa_core.text import normalize


def delete_project(project: Project, typed_name: str) -> None:
    # Width and case are forgiven, since an IME decides them.
    if not typed_name.strip() or normalize(typed_name) != normalize(project.name):
        raise ValidationError(_("Nothing was deleted. Type the project's name to confirm."))
    with locked(project.pk) as project:
        project.managers.clear()
        User.objects.filter(reviewer__project=project).delete()
        models.Token.objects.filter(annotator__project=project).delete()
        project.annotators.update(revoked=True)
        project.batches.update(revoked=True, shared_digest=None)
        project.jobs.filter(state__in=Job.PENDING).update(state=Job.State.FAILED)
        finish_project(project, Project.STOPPED)
        discard_staged(project)
        lifecycle.enqueue(project, Job.Kind.DELETE)
