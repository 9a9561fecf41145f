"""The tables that a manager takes away, as column names and batches of rows."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, QuerySet
from django.utils.timezone import localtime

from annotation_site.models import Assignment, CodeList, DroppedRow, Item, Project, Upload, sql
from annotation_site.models.people import pseudonym
from annotation_site.queries.batches import BATCH_SIZE, in_batches
from annotation_site.queries.crowd import ledger
from annotation_site.queries.labelling.queue import with_counted_answers
from annotation_site.queries.pool.posts import pool_posts
from annotation_site.queries.pool.search import domain_of

Batches = Iterator[list[tuple[Any, ...]]]

_ANSWER_COLUMNS = [
    "id", "task", "annotator", "labels", "counted", "disputed",
    "block", "stratum", "discarded", "first_labels", "seconds", "answered_at",
]  # fmt: skip


class Table(NamedTuple):
    columns: list[str]
    batches: Batches


def posts(project: Project) -> Table:
    def batches() -> Batches:
        for batch in pool_posts(project, "source_id", "text", domain_of(project), "created_at"):
            yield [(post_id, text, domain, local_iso_time(at)) for _pk, post_id, text, domain, at in batch]

    return Table(["id", "text", "domain", "created_at"], batches())


def dropped(project: Project, upload_id: str) -> Table:
    """Return the rows that were left out of the pool, from one upload if its id is given."""
    uploads = project.uploads.filter(complete=True, use=Upload.Use.POOL)
    if upload_id.isdecimal():
        uploads = uploads.filter(pk=upload_id)
    fields = {"file": "upload__name", "line": "line", "reason": "reason", "id": "source_id", "text": "text"}
    return _table_of(DroppedRow.objects.filter(upload__in=uploads), fields)


def labels(project: Project) -> Table:
    """Return a row for each item that is not open."""
    fields = {
        "id": "post__source_id",
        "text": "post__text",
        "labels": "labels",
        "rare": "rare",
        "status": "state",
        "disputed": "disputed",
        "block": "block__number",
        "stratum": "stratum",
        "domain": "domain",
        "probability": "probability",
        "confidence": "confidence",
        "document": "post__document",
        "position": "post__position",
        "votes": "votes",
        "counted_answers": "counted_answers",
    }
    items = with_counted_answers(project.items.exclude(state=Item.State.OPEN))
    return _table_of(items, fields)


def answers(project: Project, *, names: bool = False) -> Table:
    """Return a row for each answer. Annotators appear under pseudonyms, unless `names` is set."""
    shared_ids = _shared_post_ids(project)
    name_of = dict(project.annotators.values_list("id", "name")) if names else {}
    # Few answers differ, and a project has few annotators.
    parsed_labels = cache(_parsed_labels)
    shown_name = cache(lambda annotator_id: name_of.get(annotator_id) or pseudonym(annotator_id))

    def exported(row: tuple[Any, ...]) -> tuple[Any, ...]:
        (
            post_id, item_id, annotator_id, labels, counted, disputed,
            block, stratum, discarded, first_labels, seconds, answered_at,
        ) = row  # fmt: skip
        # Excel gives different posts one id, and a task must be one post.
        task = f"{post_id}/{item_id}" if post_id in shared_ids else post_id
        return (
            post_id,
            task,
            shown_name(annotator_id),
            parsed_labels(labels),
            bool(counted),
            bool(disputed),
            block,
            stratum,
            bool(discarded),
            parsed_labels(first_labels),
            seconds,
            _utc_iso_time(answered_at),
        )

    batches = ([exported(row) for row in batch] for batch in _answer_rows(project))
    return Table(_ANSWER_COLUMNS, batches)


def _shared_post_ids(project: Project) -> set[str]:
    """Return the ids that several of the drawn posts have."""
    counts = project.items.values_list("post__source_id").annotate(posts=Count("id"))
    return {post_id for post_id, _posts in counts.filter(posts__gt=1)}


def _parsed_labels(as_json: str | None) -> tuple[str, ...] | None:
    return tuple(json.loads(as_json)) if as_json else None


def _utc_iso_time(from_database: str) -> str:
    """Both databases write a time as "2024-01-31 09:30:00", and differ only in what follows."""
    return f"{from_database[:10]}T{from_database[11:19]}+00:00"


def _answer_rows(project: Project) -> Batches:
    """Yield the answers in the order of their ids.

    Ranges of ids keep each statement short, whatever the database's statistics.
    """
    ends = Assignment.objects.filter(annotator__project=project).aggregate(first=Min("id"), last=Max("id"))
    if ends["first"] is None:
        return
    for start in range(ends["first"], ends["last"] + 1, BATCH_SIZE):
        yield sql.run(
            """SELECT p.source_id, i.id, a.annotator_id, CAST(a.labels AS TEXT), a.counted, i.disputed,
                b.number, i.stratum, a.discarded, CAST(a.first_labels AS TEXT), a.seconds,
                CAST(a.answered_at AS TEXT)
            FROM annotation_site_assignment a CROSS JOIN annotation_site_item i
            JOIN annotation_site_post p ON p.id = i.post_id
            LEFT JOIN annotation_site_block b ON b.id = i.block_id
            WHERE a.id BETWEEN %s AND %s AND i.id = a.item_id AND i.project_id = %s
            AND (a.state = 'answered' OR a.first_labels IS NOT NULL) ORDER BY a.id""",
            start,
            start + BATCH_SIZE - 1,
            project.pk,
        )


def payments(project: Project, code_list: CodeList | None) -> Table:
    """Return the claims of one list, or the whole ledger."""
    claims = ledger.claims_in(project, code_list).order_by("id")
    rows = [tuple(ledger.as_row(claim, code_list).values()) for claim in claims]
    batches = [rows] if rows else []
    return Table(ledger.COLUMNS, iter(batches))


def local_iso_time(moment: datetime | None) -> str | None:
    return localtime(moment).isoformat() if moment else None


def _table_of(rows: QuerySet[Any], fields: dict[str, str]) -> Table:
    """`fields` has the field to read for each column."""
    with_ids = in_batches(rows, *fields.values())
    return Table(list(fields), ([row[1:] for row in batch] for batch in with_ids))
