"""Lease items to an annotator. The caller holds the project's lock.

A lease has no end of its own. It is taken away only when its holder has been silent for a while and
somebody else has nothing to do, which happens near the end of a block.
"""

import math
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet

from annotation_site.actions.settling import release, settle
from annotation_site.models import Annotator, Assignment, Check, Project, sql
from annotation_site.queries import queue
from pssa_core.crowd.screening import is_check_turn


class Lease(NamedTuple):
    item: int  # negative for a check or practice item
    text: str
    note: str = ""  # "practice", or "again" for a second asking
    sentence: int | None = None  # the post, if it is part of a document


def lease(project: Project, annotator: Annotator, want: int, now: datetime) -> list[Lease]:
    """Up to `want` items that the annotator now holds, earlier leases first."""
    held = _held(annotator, want)
    if len(held) < want:
        share = _fair_share(project, want, now)
        held += _take(project, annotator, len(held), share - len(held))
        if not held and _reclaim(project, annotator, now):
            held = _take(project, annotator, 0, share)
    return held


def lease_all(annotator: Annotator, checks: QuerySet[Check], want: int) -> list[Lease]:
    """Those of these that they have not answered."""
    done = annotator.assignments.filter(state__in=Assignment.HANDLED).exclude(check_item=None)
    left = checks.exclude(pk__in=done.values("check_item"))[:want]
    leases = [
        Lease(-check.pk, check.text, "practice" if check.kind == Check.Kind.PRACTICE else "", check.post_id)
        for check in left
    ]
    _hold(annotator, leases)
    return leases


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
        WHERE project_id = %s AND NOT (revoked OR spent OR rehearsal)
        AND suspension = '' AND seen_at >= %s""",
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
    return min(want, math.ceil(int(missing) / max(1, working)))


def _held(annotator: Annotator, want: int) -> list[Lease]:
    rows = sql.run(
        """SELECT COALESCE(a.item_id, -a.check_item_id), COALESCE(p.text, c.text),
            CASE WHEN a.first_labels IS NULL THEN '' ELSE 'again' END,
            CASE WHEN p.document_id IS NULL THEN c.post_id ELSE p.id END
        FROM annotation_site_assignment a
        LEFT JOIN annotation_site_item i ON i.id = a.item_id
        LEFT JOIN annotation_site_post p ON p.id = i.post_id
        LEFT JOIN annotation_site_check c ON c.id = a.check_item_id
        WHERE a.annotator_id = %s AND a.state = 'held' AND COALESCE(c.kind, 'check') = 'check'
        ORDER BY a.id LIMIT %s""",
        annotator.pk,
        want,
    )
    return list(map(Lease._make, rows))


def _take(project: Project, annotator: Annotator, holding: int, count: int) -> list[Lease]:
    """Check items take their turns among the others, and never come when there are no others."""
    first, secret = annotator.answer_count + holding, f"{settings.SECRET_KEY}:{annotator.pk}"
    screened = project.screens(annotator)
    turns = [screened and is_check_turn(secret, first + at, annotator.suspicion) for at in range(count)]
    checks = _unseen_checks(project, annotator, sum(turns))
    items = _take_items(project, annotator, count - len(checks))
    if not items and (len(checks) < count or not checks or not queue.can_lease(project, annotator)):
        return []
    leases, short = [], len(items) < count - len(checks)
    for is_check in turns:
        if items or (checks and not short):
            leases.append(checks.pop() if checks and (is_check or not items) else items.pop(0))
    _hold(annotator, leases)
    return leases


def _unseen_checks(project: Project, annotator: Annotator, count: int) -> list[Lease]:
    if not count:
        return []
    rows = sql.run(
        """SELECT -c.id, c.text, '', c.post_id FROM annotation_site_check c
        WHERE project_id = %s AND kind = 'check' AND NOT retired AND NOT EXISTS (
            SELECT 1 FROM annotation_site_assignment
            WHERE check_item_id = c.id AND annotator_id = %s AND state <> 'released'
        ) AND NOT EXISTS (
            SELECT 1 FROM annotation_site_item i JOIN annotation_site_assignment a ON a.item_id = i.id
            WHERE i.post_id = c.post_id AND a.annotator_id = %s
        ) ORDER BY random() LIMIT %s""",
        project.pk,
        annotator.pk,
        annotator.pk,
        count,
    )
    return [Lease(*row) for row in rows]


def _take_items(project: Project, annotator: Annotator, count: int) -> list[Lease]:
    if count <= 0:
        return []
    # The scalar subquery keeps PostgreSQL walking the open items in order, even with stale statistics.
    # MATERIALIZED keeps it from choosing again for each row that it updates.
    rows = sql.run(
        """WITH chosen AS MATERIALIZED (
            SELECT id FROM annotation_site_item i
            WHERE project_id = %s AND state = 'open' AND room > 0 AND 'released' = COALESCE(
                (SELECT state FROM annotation_site_assignment WHERE item_id = i.id AND annotator_id = %s),
                'released'
            ) ORDER BY turn, id LIMIT %s
        ) UPDATE annotation_site_item SET room = room - 1 WHERE id IN (SELECT id FROM chosen)
        RETURNING turn, id, (SELECT text FROM annotation_site_post p WHERE p.id = post_id),
            (SELECT id FROM annotation_site_post p WHERE p.id = post_id AND document_id IS NOT NULL)""",
        project.pk,
        annotator.pk,
        count,
    )
    return [Lease(item_id, text, "", sentence) for _, item_id, text, sentence in sorted(rows)]


def _hold(annotator: Annotator, leases: list[Lease]) -> None:
    """Assignments' ids keep the order, so items and checks go in by turns. An old lease is held again."""
    for is_check, run in groupby(leases, lambda lease: lease.item < 0):
        column = "check_item_id" if is_check else "item_id"
        condition = f"WHERE {column} IS NOT NULL" if is_check else ""
        sql.insert(
            Assignment,
            [column, "annotator_id", "state", "labels", "counted"],
            [(abs(lease.item), annotator.pk, "held", "[]", False) for lease in run],
            f"ON CONFLICT ({column}, annotator_id) {condition} DO UPDATE SET state = 'held'",
        )


def _reclaim(project: Project, annotator: Annotator, now: datetime) -> bool:
    silent = project.annotators.filter(seen_at__lt=now - queue.WORKING_WITHIN)
    wanted = queue.answerable(queue.open_items(project), [annotator.pk])
    held = Assignment.objects.filter(Q(item__in=wanted) | Q(first_labels__isnull=False), annotator__in=silent)
    return release(project, held)
