"""The job that erases posts with their copies and answers, and keeps them out of later imports."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import Count, F

from annotation_site.actions.locking import locked
from annotation_site.actions.pool import pool_changes
from annotation_site.actions.pool.erasing import counts_of
from annotation_site.actions.pool.handing_on import take_in_duplicates
from annotation_site.actions.pool.uploads import delete_imported_files, discard_staged
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.models import Document, ErasureMark, Item, Job, Project, StagedFile, Upload, sql
from annotation_site.queries.batches import in_lists
from annotation_site.queries.pool.copies import Reach, find_copies
from annotation_site.queries.pool.named_posts import Naming, in_upload, name_posts
from annotation_site.queries.pool.texts import Table, rows_of, texts_where
from annotation_site.storage import cache, write_ahead_log
from pssa_core.erasure import barred_id_mark, body_of
from pssa_core.text import normalize

# A sentence goes before its document, and a check item before the post that it was made from.
_ORDER = (Table.CHECK, Table.SEED, Table.DROPPED, Table.POST, Table.DOCUMENT)
_SHARE_OF_SEARCHING = 0.8  # in the job's progress


def run(job: Job) -> None:
    """What goes is written down before anything does, so a later attempt takes and reports the same."""
    plan = job.parameters if "rows" in job.parameters else _make_plan(job)
    for table, rows in groupby(plan["rows"], itemgetter(0)):
        for ids in in_lists((pk for _table, pk in rows), sql.BATCH_SIZE):
            with locked(job.project_id) as project:
                lifecycle.report(job)
                _delete(project, Table(table), ids)
    if plan["leaves_copies"]:
        for use in Upload.Use:
            take_in_duplicates(job, use)
    if plan["rows"]:
        _forget_what_quotes_them(job)
    write_ahead_log.empty_soon()
    with locked(job.project_id) as project:
        lifecycle.report(job, parameters={})
        lifecycle.finish(job, plan["report"])
        if plan["leaves_copies"]:
            pool_changes.take_up_new_posts(project)
        advance(project)


def _make_plan(job: Job) -> dict[str, Any]:
    given = job.parameters
    takes_copies = given.get("copies", True)
    naming = _named_posts(job)
    if takes_copies:
        reaches = find_copies(
            job.project, naming.posts, lambda done: lifecycle.report(job, progress=_SHARE_OF_SEARCHING * done)
        )
    else:
        reaches = list(map(Reach, naming.posts))
    marks = {mark for reach in reaches for mark in reach.marks()}
    # An id that one upload lacks says nothing about the next file's rows.
    barred = given.get("bar", [] if given.get("upload") else naming.unknown)
    marks.update(map(barred_id_mark, barred))
    _store_marks(job, marks)
    plan = {
        "rows": _in_order(reaches),
        "report": {**counts_of(reaches), "unknown": len(naming.unknown) + len(naming.erased_before)},
        "leaves_copies": not takes_copies or any(reach.is_common for reach in reaches),
    }
    lifecycle.report(job, parameters=plan)
    return plan


def _named_posts(job: Job) -> Naming:
    given = job.parameters
    naming = name_posts(job.project, given["ids"], in_upload(given.get("upload")))
    if "keys" in given:
        keys = set(given["keys"])
        naming.posts = [post for post in naming.posts if post.key in keys]
    else:
        naming.require_no_shared_id()  # An import that was under way may have brought another.
    return naming


def _in_order(reaches: list[Reach]) -> list[tuple[Table, int]]:
    """Copies go first. If the job fails for good, the ids then still lead to whatever is left."""
    copies = {row.key for reach in reaches for row in reach.copies}
    named = {row.key for reach in reaches for row in reach.post.rows}
    return [*sorted(copies, key=_rank), *sorted(named, key=_rank)]


def _rank(key: tuple[Table, int]) -> tuple[int, int]:
    table, pk = key
    return _ORDER.index(table), pk


def _store_marks(job: Job, marks: set[int]) -> None:
    for some in in_lists(marks, sql.BATCH_SIZE):
        with transaction.atomic():
            lifecycle.report(job)
            rows = [(job.project_id, mark) for mark in some]
            sql.insert(ErasureMark, ["project_id", "mark"], rows, "ON CONFLICT DO NOTHING")


def _delete(project: Project, table: Table, ids: list[int]) -> None:
    rows = rows_of(project.pk, table).model.objects.filter(pk__in=ids)
    texts = [row.normalized for row in texts_where(table, rows, "pk", ids)]
    documents = _blank_sentences(rows) if table in (Table.POST, Table.DROPPED) else []
    if table == Table.POST:
        for upload, count in rows.values_list("upload").annotate(Count("id")):
            Upload.objects.filter(pk=upload, complete=True).update(kept=F("kept") - count)
            pool_changes.outdate_cache(upload)
        Item.objects.filter(post__in=ids).delete()
    rows.delete()
    Document.objects.filter(pk__in=documents, posts=None, dropped_rows=None).delete()
    pool_changes.forget_vectors(project, texts)
    _drop_from_the_guideline(project, texts)
    pool_changes.restart_readers(project)


def _blank_sentences(rows: Any) -> list[int]:
    """Annotators see a document around each of its sentences. Return the ids of the documents."""
    places = list(rows.exclude(document=None).values_list("document", "position"))
    documents = Document.objects.in_bulk({document for document, _position in places})
    for document, position in places:
        documents[document].sentences[position] = ""
    Document.objects.bulk_update(documents.values(), ["sentences"], batch_size=100)
    for upload in {document.upload_id for document in documents.values()}:
        pool_changes.outdate_cache(upload)
    return list(documents)


def _drop_from_the_guideline(project: Project, texts: list[str]) -> None:
    bodies = set(map(body_of, texts))
    for label in project.labels:
        lines = label.get("examples", "").splitlines()
        left = [line for line in lines if not line.strip() or body_of(normalize(line)) not in bodies]
        if left != lines:
            label["examples"] = "\n".join(left)
            project.save(update_fields=["labels"])


def _forget_what_quotes_them(job: Job) -> None:
    """Files go before the rows that name them, so that a kill in between loses track of none."""
    with locked(job.project_id) as project:
        lifecycle.report(job)
        for labelling in project.jobs.filter(kind=Job.Kind.LABEL_FILE):
            labelling.source.delete(save=False)
            labelling.output.delete(save=False)
            lifecycle.remove(labelling)
        for staged in StagedFile.objects.filter(project=project):
            staged.file.delete(save=False)
        discard_staged(project)
        for preview in project.jobs.filter(kind=Job.Kind.PREVIEW_ERASURE).exclude(state__in=Job.PENDING):
            if not preview.result or preview.result["unknown"]:  # An id that is not one may be a pasted post.
                lifecycle.remove(preview)
        pool_changes.forget_previews(project)
        pool_changes.prune_import_examples(project)
    delete_imported_files()
    cache.delete_outdated()
