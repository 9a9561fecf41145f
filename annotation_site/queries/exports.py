"""The tables that a manager takes away, as column names and batches of rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation_site.models import Assignment, Item, Project
from annotation_site.models.people import pseudonym
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool import pool_posts

Batches = Iterator[list[tuple[Any, ...]]]


class Table(NamedTuple):
    columns: list[str]
    batches: Batches


def posts(project: Project) -> Table:
    batches = pool_posts(project, "source_id", "text", "domain")
    return Table(["id", "text", "domain"], _without_keys(batches))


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
    }
    items = project.items.exclude(state=Item.State.OPEN)
    return Table(list(fields), _without_keys(in_batches(items, *fields.values())))


def answers(project: Project, *, names: bool = False) -> Table:
    fields = {
        "id": "item__post__source_id",
        "annotator": "annotator_id",
        "labels": "labels",
        "counted": "counted",
        "disputed": "item__disputed",
        "block": "item__block__number",
        "stratum": "item__stratum",
        "answered_at": "answered_at",
    }
    given = Assignment.objects.filter(item__project=project, state=Assignment.State.ANSWERED)
    people = dict(project.annotators.values_list("id", "name")) if names else {}
    batches = (
        [
            (post_id, people.get(person) or pseudonym(person), *rest, at.isoformat(timespec="seconds"))
            for _, post_id, person, *rest, at in batch
        ]
        for batch in in_batches(given, *fields.values())
    )
    return Table(list(fields), batches)


def _without_keys(batches: Batches) -> Batches:
    return ([row[1:] for row in batch] for batch in batches)
