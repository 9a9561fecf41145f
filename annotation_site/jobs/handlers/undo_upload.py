"""The job that deletes an upload that was taken back, and hands its shared posts on."""

from django.db import transaction

from annotation_site.actions.locking import locked
from annotation_site.actions.pool import pool_changes
from annotation_site.actions.pool.handing_on import take_in_duplicates, take_in_near_duplicates
from annotation_site.actions.pool.undoing import delete_rows_of
from annotation_site.actions.pool.uploads import delete_imported_files
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Upload, sql
from annotation_site.queries.batches import in_batches
from annotation_site.storage import cache, write_ahead_log
from pssa_core.errors import InputError


def run(job: Job) -> None:
    """Every step can be taken again, so an attempt that is cut off needs no repair."""
    if upload := job.project.uploads.filter(pk=job.parameters["upload"]).first():
        _forget_vectors(job, upload)
        delete_rows_of(upload, job)
        take_in_duplicates(job, upload.use)
        if upload.use == Upload.Use.POOL:
            take_in_near_duplicates(job)
        delete_imported_files()
        with locked(job.project_id) as project:
            lifecycle.report(job)
            pool_changes.prune_import_examples(project)
            upload.job.delete()
    cache.delete_outdated()
    write_ahead_log.empty_soon()
    with locked(job.project_id) as project:
        lifecycle.finish(job, {})
        pool_changes.take_up_new_posts(project)
        advance(project)


def fail(job: Job, error: InputError) -> None:
    """The upload stays listed with the error, and can be taken back again."""
    with locked(job.project_id) as project:
        lifecycle.fail(job, error)
        pool_changes.take_up_new_posts(project)
        advance(project)


def _forget_vectors(job: Job, upload: Upload) -> None:
    if not job.project.encodings.exists():
        return
    for batch in in_batches(upload.posts.all(), "normalized", size=sql.BATCH_SIZE):
        with transaction.atomic():
            lifecycle.report(job)
            pool_changes.forget_vectors(job.project, (normalized for _, normalized in batch))
