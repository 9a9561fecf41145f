"""Take posts out of a project: a whole upload, or those that were deleted at their source."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import Any

from ahocorasick_rs import AhoCorasick
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext as _

from annotation_site.actions import analyses, audit, jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.uploads import discard_staged
from annotation_site.models import (
    Document,
    DroppedRow,
    Finding,
    Item,
    Job,
    Post,
    Project,
    RemovedId,
    Upload,
    sql,
)
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool import obstacle_to_undoing
from pssa_core.text import DropReason, digest_of

_READ_THE_POOL = (
    Job.Kind.ANALYSE,
    Job.Kind.PREVIEW,
    Job.Kind.DRAW,
    Job.Kind.TRAIN,
    Job.Kind.APPLY,
    Job.Kind.ENCODE,
    Job.Kind.IMITATE,
)
_SHORTEST_QUOTE = 10  # A shorter text turns up inside others by chance.


def undo_upload(upload: Upload) -> None:
    with locked(upload.project_id) as project:
        if obstacle := obstacle_to_undoing(upload):
            raise ValidationError(obstacle)
        _hand_on_duplicates(project, upload)
        Upload.objects.filter(pk=upload.pk).update(complete=False, kept=0)
        _restart_readers(project)
        audit.record(project.pk, audit.Action.REMOVED, upload=upload.name)
        Finding.objects.filter(post__upload=upload).delete()
        project.checks.filter(post__upload=upload).delete()
    for model in (Post, DroppedRow, Document):
        while sql.delete_batch(model, "upload_id", upload.pk):
            pass
    analyses.forget(upload.pk)
    upload.job.delete()


def request_removal(project: Project, ids: list[str]) -> Job:
    if not ids:
        raise ValidationError(_("Give the ids of the posts to remove."))
    with locked(project.pk):
        audit.record(project.pk, audit.Action.REMOVED, ids=len(ids))
        return jobs.enqueue(project, Job.Kind.REMOVE, ids=ids)


def run_removal(job: Job) -> None:
    project, ids = job.project, job.parameters["ids"]
    texts, found = set(), set()
    for some in _in_runs(ids):
        with locked(project.pk) as project:
            jobs.report(job)
            RemovedId.objects.bulk_create(
                [RemovedId(project=project, source_id=each) for each in some], ignore_conflicts=True
            )
            for rows in _rows_named(project, some):
                found |= set(rows.values_list("source_id", flat=True))
            texts |= set(_posts_named(project, some).values_list("text", flat=True))
    # Quotes go first: a job that is cut off can find the texts again only while the posts are there.
    _forget_quotes(job, texts)
    for some in _in_runs(ids):
        with locked(project.pk) as project:
            jobs.report(job)
            _delete(project, some, texts)
    with locked(project.pk) as project:
        for other in project.jobs.filter(kind__in=[Job.Kind.PREVIEW, Job.Kind.LABEL_FILE]):
            jobs.remove(other)
        for other in project.jobs.filter(kind=Job.Kind.IMPORT, state=Job.State.DONE):
            Job.objects.filter(pk=other.pk).update(result={**(other.result or {}), "examples": {}})
        discard_staged(project)
        known = found.intersection(ids)
        jobs.finish(job, {"removed": len(known), "unknown": len(set(ids) - known)})
        advance(project)
        transaction.on_commit(sql.flush_log, robust=True)


def _posts_named(project: Project, ids: Collection[str]) -> QuerySet[Post]:
    return project.posts.filter(Q(source_id__in=ids) | Q(document__source_id__in=ids))


def _rows_named(project: Project, ids: Collection[str]) -> list[QuerySet[Any]]:
    in_uploads = (model.objects.filter(upload__project=project) for model in (DroppedRow, Document))
    tables = [project.posts.all(), project.seed_examples.all(), project.checks.all(), *in_uploads]
    return [rows.filter(source_id__in=ids) for rows in tables]


def _delete(project: Project, ids: list[str], texts: set[str]) -> None:
    posts = _posts_named(project, ids)
    for upload, count in posts.values_list("upload").annotate(Count("id")):
        Upload.objects.filter(pk=upload).update(kept=F("kept") - count)
        _forget_analyses(upload)
    for document, position in posts.exclude(document=None).values_list("document", "position"):
        own = Document.objects.get(pk=document)
        own.sentences[position] = ""
        own.save(update_fields=["sentences"])
    project.encodings.filter(
        digest__in=list(map(digest_of, posts.values_list("normalized", flat=True)))
    ).delete()
    Item.objects.filter(post__in=posts).delete()
    project.seed_examples.filter(digest__in=posts.values("digest")).delete()
    posts.delete()
    for rows in _rows_named(project, ids):
        rows.delete()
    lines = {" ".join(text.split()) for text in texts}
    for label in project.labels:
        label["examples"] = "\n".join(line for line in label["examples"].splitlines() if line not in lines)
    project.save(update_fields=["labels"])
    _restart_readers(project)


def _forget_quotes(job: Job, texts: set[str]) -> None:
    """Reposts and duplicates that were dropped hold the same text under another id."""
    quoted = AhoCorasick([text for text in texts if len(text) >= _SHORTEST_QUOTE])
    for rows in (DroppedRow.objects.filter(upload__project=job.project_id), job.project.checks.all()):
        for batch in in_batches(rows, "text"):
            quoting = [pk for pk, text in batch if text in texts or quoted.find_matches_as_indexes(text)]
            rows.filter(pk__in=quoting).delete()


def _hand_on_duplicates(project: Project, upload: Upload) -> None:
    """A post that a later file also had stays, as that file's."""
    later = DroppedRow.objects.filter(upload__project=project, upload__gt=upload, reason=DropReason.DUPLICATE)
    for row in later.filter(digest__in=upload.posts.values("digest")).order_by("id"):
        own = {
            name: getattr(row, name) for name in ("upload_id", "source_id", "text", "domain", "created_at")
        }
        post = upload.posts.filter(project=project, digest=row.digest)
        Document.objects.filter(posts__in=post).update(upload=row.upload_id)
        if post.update(**own):
            Upload.objects.filter(pk=row.upload_id).update(kept=F("kept") + 1)
            row.delete()


def _forget_analyses(upload_id: int) -> None:
    """Now, in case the worker dies; and after the commit, in case a reader was just writing one."""
    analyses.forget(upload_id)
    transaction.on_commit(partial(analyses.forget, upload_id))


def _restart_readers(project: Project) -> None:
    for job in project.jobs.filter(kind__in=_READ_THE_POOL, state=Job.State.RUNNING):
        jobs.restart(job)


def _in_runs(ids: list[str]) -> Iterator[list[str]]:
    left = iter(ids)
    return iter(lambda: list(islice(left, sql.BATCH_SIZE)), [])
