"""Bring items in line with their answers and leases. The caller holds the project's lock."""

import json
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet

from annotation_site.models import Assignment, Item, Project, sql
from pssa_core.consensus import consensus
from pssa_core.labels import LabelSet

MOST_SKIPS = 3


class _Row(NamedTuple):
    item: int
    item_state: str
    votes: int
    abandoned: bool
    # Of one assignment; None for an item that has none.
    id: int
    state: str
    labels: str
    counted: bool


def settle(project: Project, item_ids: Collection[int]) -> None:
    label_set, ids = project.label_set, list(item_ids)
    for start in range(0, len(ids), sql.BATCH_SIZE):
        batch = ids[start : start + sql.BATCH_SIZE]
        rows = sql.run(
            f"""SELECT i.id, i.state, i.votes, i.abandoned, a.id, a.state, a.labels, a.counted
            FROM annotation_site_item i LEFT JOIN annotation_site_assignment a ON a.item_id = i.id
            WHERE i.id IN {sql.marks(batch)} ORDER BY i.id, a.answered_at, a.id""",
            *batch,
        )
        for _, of_item in groupby(map(_Row._make, rows), key=lambda row: row.item):
            _settle_item(list(of_item), label_set)


def release(project: Project, assignments: QuerySet[Assignment]) -> bool:
    """Give up those of these assignments that are leases. False if there were none."""
    leases = dict(assignments.filter(state=Assignment.State.HELD).values_list("id", "item_id"))
    sql.update(Assignment, leases, state=Assignment.State.RELEASED)
    settle(project, set(leases.values()))
    return bool(leases)


def _settle_item(rows: list[_Row], label_set: LabelSet) -> None:
    item = rows[0]
    answers = [row for row in rows if row.state == Assignment.State.ANSWERED]
    leases = [row.id for row in rows if row.state == Assignment.State.HELD]
    skips = sum(row.state == Assignment.State.SKIPPED for row in rows)
    result = consensus([json.loads(answer.labels) for answer in answers], item.votes, label_set)
    ruled = item.item_state == Item.State.RULED
    missing = 0 if ruled or item.abandoned or skips >= MOST_SKIPS else result.missing

    counted = {answer.id for answer in answers[: result.counted]}
    were_counted = {row.id for row in rows if row.counted}
    sql.update(Assignment, counted - were_counted, counted=True)
    sql.update(Assignment, were_counted - counted, counted=False)
    sql.update(Assignment, leases[missing:], state=Assignment.State.RELEASED)

    changes: dict[str, object] = {"missing": missing, "room": max(0, missing - len(leases))}
    if missing:
        changes |= {"state": Item.State.OPEN, "rare": None, "labels": [], "disputed": result.disputed}
    elif not ruled:
        state = Item.State.SET_ASIDE if result.rare is None else Item.State.SETTLED
        changes |= {"state": state, "rare": result.rare, "labels": result.labels, "disputed": result.disputed}
    sql.update(Item, [item.item], **changes)
