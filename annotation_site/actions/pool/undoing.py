"""Take an upload back. Its rows are out of sight at once, and a job then deletes them."""

from django.core.exceptions import ValidationError

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.pool import pool_changes
from annotation_site.jobs import lifecycle
from annotation_site.models import Document, DroppedRow, Finding, Job, Post, SeedExample, Upload
from annotation_site.queries.pool.uploads import obstacle_to_undoing


def request_undo(upload: Upload) -> Job:
    with locked(upload.project_id) as project:
        upload = project.uploads.get(pk=upload.pk)
        if upload.undo and upload.undo.pending:
            return upload.undo
        if obstacle := obstacle_to_undoing(upload):
            raise ValidationError(obstacle)
        job = lifecycle.enqueue(project, Job.Kind.UNDO, upload=upload.pk)
        Upload.objects.filter(pk=upload.pk).update(complete=False, kept=0, undo=job)
        project.checks.filter(post__upload=upload).delete()
        upload.checks.all().delete()
        Finding.objects.filter(post__upload=upload).delete()
        for draw in project.jobs.filter(kind=Job.Kind.DRAW, state__in=Job.PENDING):
            lifecycle.remove(draw)  # It is asked for again once the shared posts are back.
        pool_changes.forget_previews(project)
        pool_changes.restart_readers(project)
        audit.record(project.pk, audit.Action.REMOVED, upload=upload.name)
    return job


def delete_rows_of(upload: Upload, job: Job) -> None:
    for model in (Post, DroppedRow, Document, SeedExample):
        lifecycle.delete_rows(job, model, "upload_id", upload.pk)
