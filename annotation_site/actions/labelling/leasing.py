"""Lease items to an annotator. The caller holds the project's lock.

A lease has no end of its own. It is taken away only when its holder has been silent for a while and
somebody else has nothing to do, which happens near the end of a block.
"""

import math
from collections import defaultdict
from datetime import datetime
from functools import cache, cached_property, partial
from itertools import groupby
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet

from annotation_site.actions.labelling.settling import release, settle
from annotation_site.models import Annotator, Assignment, Check, Project, sql
from annotation_site.queries.labelling import queue
from pssa_core.crowd.screening import is_check_turn


class Lease(NamedTuple):
    item: int  # negative for a check or practice item
    text: str
    note: str = ""  # "practice", or "again" for a second asking
    sentence: int | None = None  # the post, if it is part of a document


class GroupLeases:
    """Serves a group of annotators, and asks once what is the same for all of them."""

    def __init__(self, project: Project, annotators: list[Annotator], now: datetime) -> None:
        self._project, self._annotators, self._since = project, annotators, now - queue.WORKING_WITHIN
        self._fair_share = cache(partial(_fair_share, project, now))

    def lease(self, annotator: Annotator, want: int) -> list[Lease]:
        """Up to `want` items that the annotator now holds, earlier leases first."""
        held = [lease for link, lease in self._held[annotator.pk] if _is_for(annotator, link, lease)][:want]
        if len(held) < want:
            share = self._fair_share(want)
            held += _take(self._project, annotator, len(held), share - len(held))
            if not held and self._free_leases_for(annotator):
                held = _take(self._project, annotator, 0, share)
        return held

    def _free_leases_for(self, annotator: Annotator) -> bool:
        """Free what is held by their own links that have fallen silent, or else by silent people."""
        if self._held[annotator.pk]:
            in_use = annotator.links.filter(seen_at__gte=self._since)
            if release(self._project, annotator.assignments.exclude(link__in=in_use)):
                return True
        return bool(self._silent) and _reclaim(self._project, annotator, self._silent)

    @cached_property
    def _held(self) -> dict[int, list[tuple[int | None, Lease]]]:
        """By annotator, each with the link that holds it."""
        rows = sql.run_prepared(
            f"""SELECT a.annotator_id, a.link_id,
                COALESCE(a.item_id, -a.check_item_id), COALESCE(p.text, c.text),
                CASE WHEN a.first_labels IS NULL THEN '' ELSE 'again' END,
                CASE WHEN p.document_id IS NULL THEN c.post_id ELSE p.id END
            FROM annotation_site_assignment a
            LEFT JOIN annotation_site_item i ON i.id = a.item_id
            LEFT JOIN annotation_site_post p ON p.id = i.post_id
            LEFT JOIN annotation_site_check c ON c.id = a.check_item_id
            WHERE a.annotator_id IN {sql.placeholders(self._annotators)}
            AND a.state = 'held' AND COALESCE(c.kind, 'check') = 'check' ORDER BY a.id""",
            *(each.pk for each in self._annotators),
        )
        held = defaultdict(list)
        for person, link, *lease in rows:
            held[person].append((link, Lease(*lease)))
        return held

    @cached_property
    def _silent(self) -> list[int]:
        """Those who have fallen silent with an item in hand."""
        rows = sql.run_prepared(
            """SELECT id FROM annotation_site_annotator p WHERE project_id = %s AND seen_at < %s AND (
                SELECT 1 FROM annotation_site_assignment
                WHERE annotator_id = p.id AND state = 'held' AND item_id IS NOT NULL LIMIT 1
            ) = 1""",
            self._project.pk,
            sql.adapt(self._since),
        )
        return [pk for (pk,) in rows]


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


def _is_for(annotator: Annotator, link_id: int | None, lease: Lease) -> bool:
    """Each link shows posts of its own, so that it is credited with them. A second asking earns nothing."""
    return link_id == annotator.link_id or lease.note == "again"


def _fair_share(project: Project, now: datetime, want: int) -> int:
    """Prefetching shrinks near the end of a block, so that one person does not hold the last items."""
    if want == 1:
        return 1
    return min(
        want, math.ceil(queue.open_totals(project.pk).missing / max(1, queue.number_working(project, now)))
    )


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
    rows = sql.run_prepared(
        """SELECT -c.id, c.text, '', c.post_id FROM annotation_site_check c
        WHERE project_id = %s AND kind = 'check' AND state = 'live' AND NOT EXISTS (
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
    # MATERIALIZED keeps it from choosing again for each row that it updates. A kept plan must know the limit.
    rows = sql.run_prepared(
        f"""WITH chosen AS MATERIALIZED (
            SELECT id FROM annotation_site_item i
            WHERE project_id = %s AND state = 'open' AND unleased > 0 AND 'released' = COALESCE(
                (SELECT state FROM annotation_site_assignment WHERE item_id = i.id AND annotator_id = %s),
                'released'
            ) ORDER BY turn, id LIMIT {count:d}
        ) UPDATE annotation_site_item SET unleased = unleased - 1 WHERE id IN (SELECT id FROM chosen)
        RETURNING turn, id, (SELECT text FROM annotation_site_post p WHERE p.id = post_id),
            (SELECT id FROM annotation_site_post p WHERE p.id = post_id AND document_id IS NOT NULL)""",
        project.pk,
        annotator.pk,
    )
    return [Lease(item_id, text, "", sentence) for _, item_id, text, sentence in sorted(rows)]


def _hold(annotator: Annotator, leases: list[Lease]) -> None:
    """Assignments' ids keep the order, so items and checks go in by turns. An old lease is held again."""
    for is_check, run in groupby(leases, lambda lease: lease.item < 0):
        column = "check_item_id" if is_check else "item_id"
        condition = f"WHERE {column} IS NOT NULL" if is_check else ""
        sql.insert(
            Assignment,
            [column, "annotator_id", "link_id", "state", "labels", "counted"],
            [(abs(lease.item), annotator.pk, annotator.link_id, "held", "[]", False) for lease in run],
            f"""ON CONFLICT ({column}, annotator_id) {condition}
            DO UPDATE SET state = 'held', link_id = excluded.link_id""",
        )


def _reclaim(project: Project, annotator: Annotator, silent: list[int]) -> bool:
    wanted = queue.answerable(queue.open_items(project), [annotator.pk])
    held = Assignment.objects.filter(Q(item__in=wanted) | Q(first_labels__isnull=False), annotator__in=silent)
    return release(project, held)
