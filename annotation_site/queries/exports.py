"""The tables that a manager takes away, as column names and batches of rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.utils.timezone import localtime

from annotation_site.models import Assignment, DroppedRow, Item, Project
from annotation_site.models.people import pseudonym
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool import pool_posts

Batches = Iterator[list[tuple[Any, ...]]]


class Table(NamedTuple):
    columns: list[str]
    batches: Batches


def posts(project: Project) -> Table:
    batches = pool_posts(project, "source_id", "text", "domain", "created_at")
    rows = ([(*row[1:-1], row[-1] and localtime(row[-1]).isoformat()) for row in batch] for batch in batches)
    return Table(["id", "text", "domain", "created_at"], rows)


def dropped(project: Project, upload_id: str) -> Table:
    uploads = project.uploads.filter(complete=True, **({"pk": upload_id} if upload_id.isdecimal() else {}))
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
    }
    items = project.items.exclude(state=Item.State.OPEN)
    return Table(list(fields), _without_keys(in_batches(items, *fields.values())))


def answers(project: Project, *, names: bool = False) -> Table:
    fields = {
        "id": "item__post__source_id",
        "task": "item_id",
        "annotator": "annotator_id",
        "labels": "labels",
        "counted": "counted",
        "disputed": "item__disputed",
        "block": "item__block__number",
        "stratum": "item__stratum",
        "discarded": "void",
        "first_labels": "first_labels",
        "seconds": "seconds",
        "answered_at": "answered_at",
    }
    given = Assignment.objects.filter(
        Q(state=Assignment.State.ANSWERED) | Q(first_labels__isnull=False), item__project=project
    )
    # Excel gives different posts one id, and a task must be one post.
    shared = {
        name
        for name, _ in project.items.values_list("post__source_id")
        .annotate(posts=Count("id"))
        .filter(posts__gt=1)
    }
    people = dict(project.annotators.values_list("id", "name")) if names else {}
    batches = (
        [
            (
                post_id,
                f"{post_id}/{item}" if post_id in shared else post_id,
                people.get(person) or pseudonym(person),
                *rest,
                at.isoformat(timespec="seconds"),
            )
            for _, post_id, item, person, *rest, at in batch
        ]
        for batch in in_batches(given, *fields.values())
    )
    return Table(list(fields), batches)


def payments(project: Project) -> Table:
    """The latest check of completion codes."""
    latest = project.reconciliations.order_by("id").last()
    columns = ["line", "worker", "task", "code", "verdict", "reason", "annotator", "link", "done", "quota"]
    return Table(columns, iter([[tuple(map(row.get, columns)) for row in latest.rows]] if latest else []))


def _without_keys(batches: Batches) -> Batches:
    return ([row[1:] for row in batch] for batch in batches)
