"""The tables that a manager takes away, as column names and batches of rows."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min
from django.utils.timezone import localtime

from annotation_site.models import Assignment, CodeList, DroppedRow, Item, Project, Upload, sql
from annotation_site.models.people import pseudonym
from annotation_site.queries.batches import BATCH_SIZE, in_batches
from annotation_site.queries.crowd import ledger
from annotation_site.queries.labelling.queue import with_counted_answers
from annotation_site.queries.pool.posts import pool_posts
from annotation_site.queries.pool.search import domain_of

Batches = Iterator[list[tuple[Any, ...]]]


class Table(NamedTuple):
    columns: list[str]
    batches: Batches


def posts(project: Project) -> Table:
    batches = pool_posts(project, "source_id", "text", domain_of(project), "created_at")
    rows = ([(*row[1:-1], row[-1] and localtime(row[-1]).isoformat()) for row in batch] for batch in batches)
    return Table(["id", "text", "domain", "created_at"], rows)


def dropped(project: Project, upload_id: str) -> Table:
    uploads = project.uploads.filter(complete=True, use=Upload.Use.POOL)
    if upload_id.isdecimal():
        uploads = uploads.filter(pk=upload_id)
    fields = {"file": "upload__name", "line": "line", "reason": "reason", "id": "source_id", "text": "text"}
    return Table(
        list(fields),
        _without_keys(in_batches(DroppedRow.objects.filter(upload__in=uploads), *fields.values())),
    )


def labels(project: Project) -> Table:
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
    return Table(list(fields), _without_keys(in_batches(items, *fields.values())))


def answers(project: Project, *, names: bool = False) -> Table:
    columns = ["id", "task", "annotator", "labels", "counted", "disputed", "block", "stratum", "discarded"]
    columns += ["first_labels", "seconds", "answered_at"]
    # Excel gives different posts one id, and a task must be one post.
    shared = {
        name
        for name, _ in project.items.values_list("post__source_id")
        .annotate(posts=Count("id"))
        .filter(posts__gt=1)
    }
    people = {
        pk: (names and name) or pseudonym(pk) for pk, name in project.annotators.values_list("id", "name")
    }
    parsed = cache(lambda text: text and tuple(json.loads(text)))
    batches = (
        [
            (
                *(
                    post,
                    f"{post}/{item}" if post in shared else post,
                    people.get(person) or pseudonym(person),
                ),
                *(parsed(given), bool(counted), bool(disputed), block, part, bool(unused), parsed(first)),
                *(seconds, f"{at[:10]}T{at[11:19]}+00:00"),
            )
            for post, item, person, given, counted, disputed, block, part, unused, first, seconds, at in batch
        ]
        for batch in _answer_rows(project)
    )
    return Table(columns, batches)


def _answer_rows(project: Project) -> Batches:
    """In the order given. Ranges of ids keep each statement short, whatever the database's statistics."""
    ends = Assignment.objects.filter(annotator__project=project).aggregate(first=Min("id"), last=Max("id"))
    for start in range(ends["first"] or 1, (ends["last"] or 0) + 1, BATCH_SIZE):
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
    """The whole ledger, or the claims of one list."""
    claims = ledger.claims_in(project, code_list).order_by("id")
    rows = [tuple(ledger.as_row(claim, code_list).values()) for claim in claims]
    return Table(ledger.COLUMNS, iter([rows] if rows else []))


def _without_keys(batches: Batches) -> Batches:
    return ([row[1:] for row in batch] for batch in batches)
