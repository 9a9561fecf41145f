"""The work that BERT has done for a project, and what is still to do."""

from typing import Any

from django.conf import settings

from annotation_site.models import Job, Project, Stage
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.plan import undrawn_stages
from pssa_core.plan import Filter

_WHOLE_POOL = 0  # what a stored job that encodes the pool has in place of a stage's id


def bert_stages(project: Project) -> list[Stage]:
    return [stage for stage in undrawn_stages(project) if Filter.BERT in stage.filters]


def uses_bert(project: Project) -> bool:
    return project.use_encoder or any(Filter.BERT in stage.filters for stage in project.stages.all())


def inputs(project: Project, stage: Stage | None = None) -> dict[str, Any]:
    """Return the parameters of the job that imitates the stage, or without one that encodes the pool.

    The job is done again when they change.
    """
    uploads = list(project.uploads.filter(complete=True).order_by("id").values_list("id", flat=True))
    rules = stage and [stage.dictionary_id, stage.matching, stage.parts_of_speech, stage.min_length]
    return {
        "encoder": settings.ENCODER,
        "uploads": uploads,
        "stage": _stage_parameter(stage),
        "rules": rules,
    }


def latest_job(project: Project, stage: Stage | None = None) -> Job | None:
    kind = Job.Kind.IMITATE if stage else Job.Kind.ENCODE
    return jobs_of(project, kind).filter(parameters__stage=_stage_parameter(stage)).first()


def is_ready(project: Project, stage: Stage | None = None) -> bool:
    job = latest_job(project, stage)
    return bool(job and job.state == Job.State.DONE and job.parameters == inputs(project, stage))


def waits_for_bert(project: Project) -> bool:
    """Return whether the next block needs BERT scores that are not ready."""
    stage = undrawn_stages(project).first()
    return bool(
        stage and Filter.BERT in stage.filters and pool_size(project) and not is_ready(project, stage)
    )


def awaited_job(project: Project) -> Job | None:
    return latest_job(project, undrawn_stages(project).first()) if waits_for_bert(project) else None


def _stage_parameter(stage: Stage | None) -> int:
    return stage.pk if stage else _WHOLE_POOL
