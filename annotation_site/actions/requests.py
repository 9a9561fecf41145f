"""A manager asks for background work. Asking again while the same work is waiting adds none."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation_site.actions import jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import as_refusal
from annotation_site.actions.uploads import file_name, store
from annotation_site.models import Job, Project, TrainedModel
from annotation_site.queries.examples import training_examples
from annotation_site.queries.jobs import jobs_of
from pssa_core.learning.training import Task
from pssa_core.readers import Columns
from pssa_core.table_labelling import TABLE_ENDINGS

REMOVABLE = (Job.Kind.TRAIN, Job.Kind.LABEL_FILE, Job.Kind.EXPERIMENT)


def request_preview(project: Project) -> Job:
    with locked(project.pk):
        waiting = jobs_of(project, Job.Kind.PREVIEW).filter(state=Job.State.QUEUED).first()
        return waiting or jobs.enqueue(project, Job.Kind.PREVIEW)


def request_training(project: Project, **choices: str) -> TrainedModel:
    _require_labels(project)
    wanted = TrainedModel(project=project, **choices)
    with locked(project.pk):
        same = project.trained_models.filter(kind=wanted.kind, form=wanted.form, job__state__in=Job.PENDING)
        if waiting := same.first():
            return waiting
        wanted.job = jobs.enqueue(project, Job.Kind.TRAIN)
        wanted.save()
    return wanted


def request_applying(trained: TrainedModel) -> Job:
    require_ready(trained)
    return _once(trained.project, Job.Kind.APPLY, model=trained.pk)


def request_file_labelling(trained: TrainedModel, file: "File[Any]", columns: Columns) -> Job:
    require_ready(trained)
    name = file_name(file)
    if PurePath(name).suffix.lower() not in TABLE_ENDINGS:
        raise ValidationError(_("Labels can be added to an Excel (.xlsx) or CSV file."))
    parameters = {"model": trained.pk, "name": name, "columns": asdict(columns)}
    return jobs.enqueue(trained.project, Job.Kind.LABEL_FILE, store(file), **parameters)


def request_experiment(project: Project) -> Job:
    _require_labels(project)
    return _once(project, Job.Kind.EXPERIMENT, language=get_language())


def remove_job(job: Job) -> None:
    """Cancel it, or delete what it made."""
    if job.kind not in REMOVABLE:
        raise ValidationError(_("Only models, labelled files and experiments can be deleted."))
    with locked(job.project_id) as project:
        for trained in project.trained_models.filter(job=job):
            for labelling in jobs_of(project, Job.Kind.LABEL_FILE).filter(parameters__model=trained.pk):
                jobs.remove(labelling)
        jobs.remove(job)


def require_ready(trained: TrainedModel) -> None:
    if trained.job.state != Job.State.DONE:
        raise ValidationError(_("This model has not finished training."))


def _require_labels(project: Project) -> None:
    with as_refusal():
        Task(list(training_examples(project).values()), project.label_set.rare).classes()


def _once(project: Project, kind: Job.Kind, **parameters: Any) -> Job:
    with locked(project.pk):
        latest = jobs_of(project, kind).first()
        if latest and latest.pending and latest.parameters == parameters:
            return latest
        return jobs.enqueue(project, kind, **parameters)
