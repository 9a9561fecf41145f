"""The next items in the queue that can still be leased."""

from collections.abc import Collection
from dataclasses import dataclass, field

from annotation_site.models import Annotator, Project, sql


@dataclass
class FreeItem:
    turn: int
    id: int
    unleased: int
    text: str
    sentence: int | None  # the post, if it is part of a document
    assigned_to: set[int] = field(default_factory=set)  # the annotators who hold it or have handled it


def free_items(
    project: Project, annotators: Collection[Annotator], limit: int, after: FreeItem | None
) -> list[FreeItem]:
    """Return, in turn, the items with an unleased answer that one of these annotators could give."""
    people = [each.pk for each in annotators]
    is_theirs = f"annotator_id IN {sql.placeholders(people)} AND state <> 'released'"
    start = (after.turn, after.id) if after else (0, 0)
    # Scalar subqueries, unlike joins, let PostgreSQL read the free items in order and stop early.
    rows = sql.run(
        f"""SELECT turn, id, unleased, (SELECT text FROM annotation_site_post WHERE id = i.post_id),
            (SELECT id FROM annotation_site_post WHERE id = i.post_id AND document_id IS NOT NULL)
        FROM annotation_site_item i
        WHERE project_id = %s AND state = 'open' AND unleased > 0 AND (turn, id) > (%s, %s)
        AND (SELECT COUNT(*) FROM annotation_site_assignment WHERE item_id = i.id AND {is_theirs}) < %s
        ORDER BY i.turn, i.id LIMIT %s""",
        project.pk,
        *start,
        *people,
        len(people),
        limit,
    )
    items = {item.id: item for item in (FreeItem(*row) for row in rows)}
    if items and len(people) > 1:  # One annotator alone can answer them all.
        assigned = sql.run(
            f"""SELECT item_id, annotator_id FROM annotation_site_assignment
            WHERE item_id IN {sql.placeholders(items)} AND state <> 'released'""",
            *items,
        )
        for item_id, annotator_id in assigned:
            items[item_id].assigned_to.add(annotator_id)
    return list(items.values())
