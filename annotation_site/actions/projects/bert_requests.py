"""Ask for the BERT work that a plan needs. The caller holds the project's lock."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project
from annotation_site.queries.jobs import pending_imports
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.bert import bert_stages, inputs, latest_job
from pssa_core import bert


def require_bert() -> None:
    if not bert.is_installed():
        raise ValidationError(gettext(bert.NOT_INSTALLED))


def prepare_bert(project: Project, *, retry: bool = False) -> None:
    """What has failed or been cancelled is left alone, unless the manager asks to retry."""
    for stage in [None] if project.use_encoder else bert_stages(project):
        wanted, job = inputs(project, stage), latest_job(project, stage)
        is_current = job and job.parameters == wanted and not (retry and job.state == Job.State.FAILED)
        if not is_current and pool_size(project) and not pending_imports(project).exists():
            if job:
                lifecycle.remove(job)
            lifecycle.enqueue(project, Job.Kind.IMITATE if stage else Job.Kind.ENCODE, **wanted)
