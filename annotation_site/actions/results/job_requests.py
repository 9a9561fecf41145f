"""A manager asks for background work. Asking again while the same work is waiting adds none."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.uploads import file_name, stored
from annotation_site.actions.projects.bert_requests import require_bert
from annotation_site.actions.refusals import as_refusal
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project, TrainedModel
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.projects.bert import uses_bert
from annotation_site.queries.results.examples import training_examples
from annotation_site.queries.results.opinions import model_of
from annotation_site.storage import files
from pssa_core.learning.kinds import Kind
from pssa_core.learning.training import Task
from pssa_core.plan import Filter
from pssa_core.readers import Columns
from pssa_core.table_labelling import TABLE_ENDINGS

REMOVABLE = (Job.Kind.TRAIN, Job.Kind.LABEL_FILE, Job.Kind.EXPERIMENT)


def request_preview(project: Project) -> Job:
    with locked(project.pk):
        waiting = jobs_of(project, Job.Kind.PREVIEW).filter(state=Job.State.QUEUED).first()
        return waiting or lifecycle.enqueue(project, Job.Kind.PREVIEW)


def request_training(project: Project, **choices: Any) -> TrainedModel:
    _require_labels(project)
    wanted = TrainedModel(project=project, **{"kind": usual_kind(project), **choices})
    if wanted.kind == Kind.BERT:
        require_bert()
    with locked(project.pk):
        same = project.trained_models.filter(
            kind=wanted.kind, form=wanted.form, carry=wanted.carry, job__state__in=Job.PENDING
        )
        if waiting := same.first():
            return waiting
        wanted.job = lifecycle.enqueue(project, Job.Kind.TRAIN, **_encoder_if(wanted.kind == Kind.BERT))
        wanted.save()
    return wanted


def request_applying(trained: TrainedModel) -> Job:
    require_ready(trained)
    return _once(trained.project, Job.Kind.APPLY, model=trained.pk, **_encoder_if(trained.kind == Kind.BERT))


def apply_to_new_posts(project: Project) -> None:
    """The model that was last asked for reads the pool again. The caller holds the project's lock."""
    for job in jobs_of(project, Job.Kind.APPLY).exclude(state=Job.State.FAILED)[:1]:
        if job.state != Job.State.QUEUED and model_of(job):  # One that is waiting will read them anyway.
            lifecycle.enqueue(project, Job.Kind.APPLY, **job.parameters)


def request_file_labelling(trained: TrainedModel, file: "File[Any]", columns: Columns) -> Job:
    require_ready(trained)
    name = file_name(file)
    if PurePath(name).suffix.lower() not in TABLE_ENDINGS:
        raise ValidationError(_("Labels can be added to an Excel (.xlsx) or CSV file."))
    parameters = {
        "model": trained.pk,
        "name": name,
        "columns": asdict(columns),
        **_encoder_if(trained.kind == Kind.BERT),
    }
    with stored(file) as source:
        return lifecycle.enqueue(trained.project, Job.Kind.LABEL_FILE, source, **parameters)


def request_experiment(project: Project) -> Job:
    _require_labels(project)
    return _once(project, Job.Kind.EXPERIMENT, language=get_language(), **_encoder_if(uses_bert(project)))


def remove_job(job: Job) -> None:
    """Cancel the job, or delete what it made."""
    if job.pending and job.kind in (Job.Kind.ENCODE, Job.Kind.IMITATE, Job.Kind.APPLY):
        lifecycle.cancel(job)
        return
    if job.kind not in REMOVABLE:
        raise ValidationError(_("Only models, labelled files and experiments can be deleted."))
    files.check()  # If S3 is away, the file would outlive its row, where no erasure finds it.
    with locked(job.project_id) as project:
        for trained in project.trained_models.filter(job=job):
            for labelling in jobs_of(project, Job.Kind.LABEL_FILE).filter(parameters__model=trained.pk):
                lifecycle.remove(labelling)
        lifecycle.remove(job)


def usual_kind(project: Project) -> Kind:
    return Kind.FUTURE if Filter.FUTURE in project.cues else Kind.FAST


def _encoder_if(needed: bool) -> dict[str, Any]:
    """Return the parameter that sends a job to the queue for BERT."""
    return {"encoder": settings.ENCODER} if needed else {}


def require_ready(trained: TrainedModel) -> None:
    if trained.job.state != Job.State.DONE:
        raise ValidationError(_("This model has not finished training."))


def _require_labels(project: Project) -> None:
    with as_refusal():
        Task(training_examples(project), project.label_set.rare).classes()


def _once(project: Project, kind: Job.Kind, **parameters: Any) -> Job:
    with locked(project.pk):
        latest = jobs_of(project, kind).first()
        if latest and latest.pending and latest.parameters == parameters:
            return latest
        return lifecycle.enqueue(project, kind, **parameters)
