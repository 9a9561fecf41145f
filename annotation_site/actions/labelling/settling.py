"""Bring items in line with their answers and leases. The caller holds the project's lock."""

import json
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from django.db.models import F, QuerySet

from annotation_site.models import Assignment, Item, Project, sql
from pssa_core.consensus import consensus
from pssa_core.labels import LabelSet

MOST_SKIPS = 3


class _Row(NamedTuple):
    item: int
    item_state: str
    votes: int
    abandoned: bool
    excluded: bool
    # Of one assignment; None for an item that has none.
    id: int
    state: str
    labels: str
    counted: bool
    discarded: bool
    flag: str
    first_labels: str | None


def settle(project: Project, item_ids: Collection[int]) -> bool:
    """False if all of them are open."""
    label_set, ids, decided = project.label_set, list(item_ids), False
    for start in range(0, len(ids), sql.BATCH_SIZE):
        batch = ids[start : start + sql.BATCH_SIZE]
        rows = sql.run_prepared(
            f"""SELECT i.id, i.state, i.votes, i.abandoned, i.excluded,
                a.id, a.state, a.labels, a.counted, a.discarded, a.flag, a.first_labels
            FROM annotation_site_item i LEFT JOIN annotation_site_assignment a ON a.item_id = i.id
            WHERE i.id IN {sql.placeholders(batch)} ORDER BY i.id, a.answered_at, a.id""",
            *batch,
        )
        for _, of_item in groupby(map(_Row._make, rows), key=lambda row: row.item):
            own = list(of_item)
            decided |= _settle_item(_ask_again(own) if project.recheck else own, label_set)
    return decided


def release(project: Project, assignments: QuerySet[Assignment]) -> bool:
    """Give up those of these assignments that are leases. False if there were none."""
    leases = list(assignments.filter(state=Assignment.State.HELD).values_list("id", "item_id", "labels"))
    for state, answered in ((Assignment.State.RELEASED, False), (Assignment.State.ANSWERED, True)):
        # A second asking that lapses leaves the first answer standing.
        sql.update(Assignment, [pk for pk, _, labels in leases if bool(labels) == answered], state=state)
    settle(project, {item for _, item, _ in leases if item})
    return bool(leases)


def _ask_again(rows: list[_Row]) -> list[_Row]:
    """When an item's first round of answers differs, those who gave them hold it once more."""
    item, answers = (
        rows[0],
        [row for row in rows if row.state == Assignment.State.ANSWERED and not row.discarded],
    )
    differ = len(answers) == item.votes and len({row.labels for row in answers}) > 1
    if not differ or item.item_state != Item.State.OPEN or any(row.first_labels for row in rows):
        return rows
    Assignment.objects.filter(pk__in=[row.id for row in answers]).update(
        state=Assignment.State.HELD, first_labels=F("labels")
    )
    return [
        row._replace(state=Assignment.State.HELD, first_labels=row.labels) if row in answers else row
        for row in rows
    ]


def _settle_item(rows: list[_Row], label_set: LabelSet) -> bool:
    item, were_counted = rows[0], {row.id for row in rows if row.counted}
    rows = [row for row in rows if not row.discarded]
    answers = [row for row in rows if row.state == Assignment.State.ANSWERED]
    leases = [row for row in rows if row.state == Assignment.State.HELD]
    skips = sum(row.state == Assignment.State.SKIPPED for row in rows)
    result = consensus([json.loads(answer.labels) for answer in answers], item.votes, label_set)
    ruled = item.item_state == Item.State.RULED
    missing = 0 if ruled or item.excluded or item.abandoned or skips >= MOST_SKIPS else result.missing

    counted = {answer.id for answer in answers[: result.counted]}
    sql.update(Assignment, counted - were_counted, counted=True)
    sql.update(Assignment, were_counted - counted, counted=False)
    sql.update(
        Assignment,
        [row.id for row in leases[missing:] if not row.first_labels],
        state=Assignment.State.RELEASED,
    )
    sql.update(
        Assignment, [row.id for row in leases[missing:] if row.first_labels], state=Assignment.State.ANSWERED
    )

    changes: dict[str, object] = {"missing": missing, "unleased": max(0, missing - len(leases))}
    changes |= {"flagged": any(row.flag for row in rows), "confidence": None}
    if missing:
        changes |= {"state": Item.State.OPEN, "rare": None, "labels": [], "disputed": result.disputed}
    elif not ruled and not item.excluded:
        state = Item.State.SET_ASIDE if result.rare is None else Item.State.SETTLED
        is_short = 0 < result.counted < item.votes
        changes |= {"state": state, "rare": result.rare, "labels": result.labels}
        changes["disputed"] = result.disputed or is_short
    sql.update(Item, [item.item], **changes)
    return not missing
