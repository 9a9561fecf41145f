"""Lease items to an annotator. The caller holds the project's lock.

A lease has no end of its own. It is taken away only when its holder has been silent for a while and
somebody else has nothing to do, which happens near the end of a block.
"""

import math
from datetime import datetime

from annotation_site.actions.settling import release, settle
from annotation_site.models import Annotator, Assignment, Project, sql
from annotation_site.queries import queue


def lease(project: Project, annotator: Annotator, want: int, now: datetime) -> list[tuple[int, str]]:
    """The id and text of up to `want` items that the annotator now holds, earlier leases first."""
    held = sql.run(
        """SELECT a.item_id, p.text FROM annotation_site_assignment a
        JOIN annotation_site_item i ON i.id = a.item_id JOIN annotation_site_post p ON p.id = i.post_id
        WHERE a.annotator_id = %s AND a.state = 'held' ORDER BY a.id LIMIT %s""",
        annotator.pk,
        want,
    )
    if len(held) < want:
        share = _fair_share(project, want, now)
        held += _take(project, annotator, share - len(held))
        if not held and _reclaim(project, annotator, now):
            held = _take(project, annotator, share)
    return held


def abandon_if_nobody_is_left(project: Project, now: datetime) -> bool:
    """Give up on the open items when each has had its first round and nobody around can add to any."""
    ids: list[int] = []
    for in_sample in (False, True):  # Apart, so that the evaluation sample holds no block open.
        items = queue.open_items(project).filter(block__isnull=in_sample)
        if not (
            queue.short_of_first_round(items).exists()
            or queue.answerable(items, queue.around(project, now)).exists()
        ):
            ids += items.values_list("id", flat=True)
            items.update(abandoned=True)
    settle(project, ids)
    return bool(ids)


def _fair_share(project: Project, want: int, now: datetime) -> int:
    """Prefetching shrinks near the end of a block, so that one person does not hold the last items."""
    if want == 1:
        return 1
    since = sql.stored(Annotator, "seen_at", now - queue.WORKING_WITHIN)
    [(working,)] = sql.run(
        """SELECT COUNT(*) FROM annotation_site_annotator
        WHERE project_id = %s AND NOT revoked AND seen_at >= %s""",
        project.pk,
        since,
    )
    [(missing,)] = sql.run(
        """SELECT COALESCE(SUM(missing), 0) FROM (
            SELECT missing FROM annotation_site_item
            WHERE project_id = %s AND state = 'open' ORDER BY turn, id LIMIT %s
        ) AS enough""",
        project.pk,
        want * working,
    )
    return min(want, math.ceil(int(missing) / working))


def _take(project: Project, annotator: Annotator, count: int) -> list[tuple[int, str]]:
    if count <= 0:
        return []
    # The scalar subquery keeps PostgreSQL walking the open items in order, even with stale statistics.
    rows = sql.run(
        """UPDATE annotation_site_item SET room = room - 1 WHERE id IN (
            SELECT id FROM annotation_site_item i
            WHERE project_id = %s AND state = 'open' AND room > 0 AND 'released' = COALESCE(
                (SELECT state FROM annotation_site_assignment WHERE item_id = i.id AND annotator_id = %s),
                'released'
            ) ORDER BY turn, id LIMIT %s
        ) RETURNING turn, id, (SELECT text FROM annotation_site_post p WHERE p.id = post_id)""",
        project.pk,
        annotator.pk,
        count,
    )
    taken = [(item_id, text) for _, item_id, text in sorted(rows)]
    sql.insert(
        Assignment,
        ["item_id", "annotator_id", "state", "labels", "counted"],
        [(item_id, annotator.pk, "held", "[]", False) for item_id, _ in taken],
        "ON CONFLICT (item_id, annotator_id) DO UPDATE SET state = 'held'",  # They had it before.
    )
    return taken


def _reclaim(project: Project, annotator: Annotator, now: datetime) -> bool:
    silent = project.annotators.filter(seen_at__lt=now - queue.WORKING_WITHIN)
    wanted = queue.answerable(queue.open_items(project), [annotator.pk])
    return release(project, Assignment.objects.filter(annotator__in=silent, item__in=wanted))
