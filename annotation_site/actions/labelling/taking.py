"""Take free items for annotators, with checks among them. The caller holds the project's lock."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from django.conf import settings

from annotation_site.actions.labelling.references import Reference
from annotation_site.models import Annotator, Assignment, Item, Project, sql
from annotation_site.queries.batches import in_lists
from annotation_site.queries.labelling import queue
from annotation_site.queries.labelling.free_items import free_items
from pssa_core.crowd.screening import is_check_turn


class Lease(NamedTuple):
    item: Reference
    text: str
    sentence: int | None = None  # the post, if it is part of a document
    note: str = ""  # "practice", or "again" for a second asking


class Need(NamedTuple):
    annotator: Annotator
    holding: int  # the leases that come before the new ones
    wanted: int  # new ones


def take(project: Project, needs: list[Need]) -> dict[Annotator, list[Lease]]:
    """Return each one's new leases. Checks take their turns among the items, and never come without any."""
    turns = {need.annotator: _check_turns(project, need) for need in needs}
    checks = {person: _unseen_checks(project, person, own.count(True)) for person, own in turns.items()}
    items_wanted = {need.annotator: need.wanted - len(checks[need.annotator]) for need in needs}
    items = _take_items(project, items_wanted)
    taken = {}
    for person, wanted in items_wanted.items():
        leases = _in_turn(turns[person], items[person], checks[person])
        items_ran_out = len(items[person]) < wanted if wanted else not queue.can_lease(project, person)
        taken[person] = _without_last_checks(leases) if items_ran_out else leases
    hold(taken)
    return taken


def hold(leases: Mapping[Annotator, list[Lease]]) -> None:
    """Store the leases as assignments. One that was released earlier is held again."""
    pairs = [(annotator, lease.item) for annotator, own in leases.items() for lease in own]
    # The assignments' ids keep the order, so each run of items or of checks is inserted in its turn.
    for is_check, run in groupby(pairs, lambda pair: pair[1].is_check):
        column = "check_item_id" if is_check else "item_id"
        condition = f"WHERE {column} IS NOT NULL" if is_check else ""
        rows = ((item.id, annotator.pk, annotator.link_id, "held", "[]", False) for annotator, item in run)
        for batch in in_lists(rows, sql.BATCH_SIZE):
            sql.insert(
                Assignment,
                [column, "annotator_id", "link_id", "state", "labels", "counted"],
                batch,
                f"""ON CONFLICT ({column}, annotator_id) {condition}
                DO UPDATE SET state = 'held', link_id = excluded.link_id""",
            )


def _check_turns(project: Project, need: Need) -> list[bool]:
    """Return, for each lease to come, whether it should be a check."""
    annotator = need.annotator
    if not project.screens(annotator):
        return [False] * need.wanted
    secret = f"{settings.SECRET_KEY}:{annotator.pk}"
    first = annotator.answer_count + need.holding
    return [is_check_turn(secret, place, annotator.suspicion) for place in range(first, first + need.wanted)]


def _unseen_checks(project: Project, annotator: Annotator, count: int) -> list[Lease]:
    """Return random checks that the annotator has met neither as a check nor as an item."""
    if not count:
        return []
    rows = sql.run(
        """SELECT c.id, c.text, c.post_id FROM annotation_site_check c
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
    return [Lease(Reference(pk, is_check=True), text, post_id) for pk, text, post_id in rows]


def _take_items(project: Project, wanted: Mapping[Annotator, int]) -> dict[Annotator, list[Lease]]:
    """Walk the free items in turn, and give each to the first annotators who want one and can answer it."""
    taken: dict[Annotator, list[Lease]] = {person: [] for person in wanted}
    to_go = {person: count for person, count in wanted.items() if count}
    changes = {}
    last = None
    while to_go:
        limit = sum(to_go.values())
        items = free_items(project, to_go, limit, after=last)
        for item in items:
            takers = [person for person in to_go if person.pk not in item.assigned_to][: item.unleased]
            for person in takers:
                taken[person].append(Lease(Reference(item.id), item.text, item.sentence))
                to_go[person] -= 1
                if not to_go[person]:
                    del to_go[person]
            if takers:
                changes[item.id] = {"unleased": item.unleased - len(takers)}
        if len(items) < limit:
            break
        last = items[-1]
    sql.update_each(Item, changes)
    return taken


def _in_turn(turns: list[bool], items: list[Lease], checks: list[Lease]) -> list[Lease]:
    """Put each check at the next of the checks' turns, among the items."""
    leases = list(items)
    places = [place for place, is_check in enumerate(turns) if is_check]
    for place, check in zip(places, checks, strict=False):
        leases.insert(place, check)
    return leases


def _without_last_checks(leases: list[Lease]) -> list[Lease]:
    """Where the items run out, no check follows the last of them."""
    while leases and leases[-1].item.is_check:
        leases = leases[:-1]
    return leases
