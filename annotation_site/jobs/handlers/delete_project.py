"""The job that removes a deleted project's rows and files."""

from annotation_site import models
from annotation_site.actions.locking import locked
from annotation_site.actions.pool.undoing import delete_rows_of
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
from annotation_site.storage import write_ahead_log


def run(job: Job) -> None:
    _delete_large_tables(job)
    _delete_files(job)
    with locked(job.project_id):
        lifecycle.report(job)
        job.project.delete()
    write_ahead_log.empty_soon()


def _delete_large_tables(job: Job) -> None:
    """They go in batches, each before those that it refers to."""
    project = job.project
    for job_id in project.jobs.values_list("id", flat=True):
        lifecycle.delete_rows(job, models.Finding, "job_id", job_id)
    for annotator_id in project.annotators.values_list("id", flat=True):
        lifecycle.delete_rows(job, models.Assignment, "annotator_id", annotator_id)
    for model in (models.Check, models.Item, models.Encoding, models.ErasureMark):
        lifecycle.delete_rows(job, model, "project_id", project.pk)
    for upload in project.uploads.all():
        delete_rows_of(upload, job)


def _delete_files(job: Job) -> None:
    for each in job.project.jobs.all():
        each.source.delete(save=False)
        each.output.delete(save=False)
    for upload in job.project.uploads.all():
        upload.file.delete(save=False)
