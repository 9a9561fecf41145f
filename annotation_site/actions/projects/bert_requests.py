"""Ask for the BERT work that a plan needs. The caller holds the project's lock."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project, Stage
from annotation_site.queries.jobs import pending_imports
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.bert import bert_stages, inputs, latest_job
from pssa_core import bert


def require_bert() -> None:
    if not bert.is_installed():
        raise ValidationError(gettext(bert.NOT_INSTALLED))


def prepare_bert(project: Project, *, retry: bool = False) -> None:
    """Queue what is missing. What has failed or been cancelled is left alone, unless `retry` is set."""
    if project.use_encoder:
        _request(project, Job.Kind.ENCODE, None, retry=retry)
        return
    for stage in bert_stages(project):
        _request(project, Job.Kind.IMITATE, stage, retry=retry)


def _request(project: Project, kind: Job.Kind, stage: Stage | None, *, retry: bool) -> None:
    wanted = inputs(project, stage)
    job = latest_job(project, stage)
    if job and job.parameters == wanted and not (retry and job.state == Job.State.FAILED):
        return
    if not pool_size(project) or pending_imports(project).exists():
        return
    if job:
        lifecycle.remove(job)
    lifecycle.enqueue(project, kind, **wanted)
