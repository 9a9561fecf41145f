"""Take in the rows that were dropped as repeats of posts that are gone.

Nothing depends on which posts those were: a dropped row is simply judged again by what is there now.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import F

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.importing_labels import Labelled, store_labelled
from annotation_site.actions.pool.pool_changes import outdate_cache
from annotation_site.jobs import lifecycle
from annotation_site.models import Check, DroppedRow, Job, Post, Project, Upload, sql
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool.posts import pooled_digests
from pssa_core.near_duplicates import NearDuplicates
from pssa_core.text import DropReason, normalize

_COPIED = ("digest", "text", "source_id", "domain", "created_at", "document_id", "position")


def take_in_duplicates(job: Job, use: str) -> None:
    uploads = _uploads(job.project, use)
    if use == Upload.Use.POOL:
        for upload in uploads:
            _take_in_posts(job, upload, DropReason.DUPLICATE, lambda normalized: True)
        return
    known = _labelled_texts(job.project, use)
    for upload in uploads:
        _take_in_labelled(job, upload, known)


def take_in_near_duplicates(job: Job) -> None:
    """Each upload is compared with itself and those before it, as in its import."""
    uploads = _uploads(job.project, Upload.Use.POOL)
    rows = DroppedRow.objects.filter(upload__in=uploads, reason=DropReason.NEAR_DUPLICATE)
    last = rows.order_by("upload").values_list("upload", flat=True).last() or 0
    near = NearDuplicates()
    for upload in (each for each in uploads if each.pk <= last):
        for batch in in_batches(upload.posts.all(), "normalized"):
            lifecycle.report(job)
            for _, normalized in batch:
                near.original_of(normalized)
        _take_in_posts(job, upload, DropReason.NEAR_DUPLICATE, lambda text: not near.is_near_duplicate(text))


def _take_in_posts(job: Job, upload: Upload, reason: DropReason, is_wanted: Callable[[str], bool]) -> None:
    names = (*_COPIED, "normalized", "upload_id", "project_id")
    for batch in _dropped(upload, reason, *_COPIED):
        seen = pooled_digests(upload.project_id, (row[1] for row in batch))
        posts = {}
        for pk, digest, text, *rest in batch:
            if digest not in seen and is_wanted(normalized := normalize(text)):
                seen.add(digest)
                posts[pk] = (digest, text, *map(sql.adapt, rest), normalized, upload.pk, upload.project_id)
        if posts:
            with _no_longer_dropped(job, upload, reason, list(posts)):
                sql.load(Post, names, posts.values())
                Upload.objects.filter(pk=upload.pk).update(kept=F("kept") + len(posts), scored=False)
                outdate_cache(upload.pk)


def _take_in_labelled(job: Job, upload: Upload, known: set[str]) -> None:
    label_set = job.project.label_set
    for batch in _dropped(upload, DropReason.DUPLICATE, "source_id", "text", "labels"):
        posts = {}
        for pk, source_id, text, labels in batch:
            normalized = normalize(text)
            if normalized not in known and label_set.allows(labels):
                known.add(normalized)
                posts[pk] = Labelled(source_id, text, normalized, labels)
        if posts:
            with _no_longer_dropped(job, upload, DropReason.DUPLICATE, list(posts)):
                store_labelled(upload, list(posts.values()))


def _labelled_texts(project: Project, use: str) -> set[str]:
    if use == Upload.Use.SEEDS:
        return set(project.seed_examples.values_list("normalized", flat=True))
    checks = project.checks.exclude(kind=Check.Kind.SAMPLE)  # A retired one must not come back.
    return set(map(normalize, checks.values_list("text", flat=True)))


def _uploads(project: Project, use: str) -> list[Upload]:
    return list(project.uploads.filter(complete=True, use=use).order_by("id"))


def _dropped(upload: Upload, reason: DropReason, *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    return in_batches(upload.dropped_rows.filter(reason=reason), *fields, size=sql.BATCH_SIZE)


@contextmanager
def _no_longer_dropped(job: Job, upload: Upload, reason: DropReason, row_ids: list[int]) -> Iterator[None]:
    """Open a transaction that deletes these dropped rows, and counts them as kept in the import's report."""
    with locked(job.project_id):
        lifecycle.report(job)
        yield
        DroppedRow.objects.filter(pk__in=row_ids).delete()
        report = Job.objects.get(pk=upload.job_id).result or {}
        dropped = Counter[str](report.get("dropped")) - Counter({reason.value: len(row_ids)})
        changes = {"kept": report.get("kept", 0) + len(row_ids), "dropped": dropped}
        Job.objects.filter(pk=upload.job_id).update(result=report | changes)
