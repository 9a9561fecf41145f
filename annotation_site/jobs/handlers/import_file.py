"""The job that turns an uploaded file into posts, seed examples or check items."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.importing_documents import PlacedRow, placed_sentences
from annotation_site.actions.pool.importing_labels import import_labels
from annotation_site.actions.pool.importing_posts import PostImporter
from annotation_site.actions.pool.pool_changes import take_up_new_posts
from annotation_site.actions.pool.undoing import delete_rows_of
from annotation_site.actions.pool.uploads import delete_imported_files
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.jobs.pieces.normalizing import normalized_batches
from annotation_site.models import Job, Upload, sql
from annotation_site.queries.batches import in_lists
from annotation_site.queries.pool.posts import erased_from
from annotation_site.storage import disk, write_ahead_log
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Columns, Row, read_rows


def run(job: Job) -> None:
    upload = job.upload
    is_for_the_pool = upload.use == Upload.Use.POOL
    delete_rows_of(upload, job)  # An attempt that was cut off may have left some.
    with upload.file.open("rb") as file:
        size = file.size
        rows = read_rows(file, upload.name, Columns(**upload.columns))
        if is_for_the_pool:
            result = _import_posts(job, rows, lambda: file.tell() / size)
        else:
            result = import_labels(job, rows)
    if not result["rows"]:
        raise InputError(gettext_noop("The file has no posts."))
    kept = result["kept"] if is_for_the_pool else 0
    with locked(job.project_id) as project:
        lifecycle.finish(job, result)
        Upload.objects.filter(pk=upload.pk).update(complete=True, kept=kept)
        transaction.on_commit(delete_imported_files, robust=True)
        if kept:
            take_up_new_posts(project)
        advance(project)


def fail(job: Job, error: InputError) -> None:
    delete_rows_of(job.upload, job)
    with locked(job.project_id) as project:
        lifecycle.fail(job, error)
        transaction.on_commit(delete_imported_files, robust=True)
        advance(project)
    write_ahead_log.empty_soon()


def _import_posts(job: Job, rows: Iterator[Row], share_read: Callable[[], float]) -> dict[str, Any]:
    upload = job.upload
    erased = erased_from(job.project)
    importer = PostImporter(upload, erased)
    placed: Iterator[PlacedRow] = ((row, None) for row in rows)
    if upload.sentences:
        placed = placed_sentences(job, rows, erased)
    batches = normalized_batches(job, in_lists(placed, sql.BATCH_SIZE), lambda each: each[0].post)
    for done, batch in enumerate(batches, 1):
        candidates = [importer.sift(row, place, *normalized) for (row, place), normalized in batch]
        disk.require_room()
        with transaction.atomic():
            lifecycle.report_progress(job, share_read(), pieces_done=done)
            importer.store(candidates)
    upload.documents.filter(posts=None, dropped_rows=None).delete()
    return vars(importer.tally)
