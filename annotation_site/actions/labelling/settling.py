"""Bring items in line with their answers and leases. The caller holds the project's lock."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import F, QuerySet

from annotation_site.models import Assignment, Item, Project, sql
from annotation_site.queries.batches import in_lists
from pssa_core.consensus import Consensus, consensus
from pssa_core.labels import LabelSet

MOST_SKIPS = 3  # An item that so many have skipped is given to nobody else.

_Changes = dict[int, dict[str, object]]  # new values by column, for each id


@dataclass
class _Assignment:
    id: int
    state: str
    labels: str
    counted: bool
    discarded: bool
    flag: str
    first_labels: str | None


@dataclass
class _Item:
    id: int
    state: str
    votes: int
    abandoned: bool
    excluded: bool
    assignments: list[_Assignment] = field(default_factory=list)  # Answers are in the order given.

    def valid(self, state: str) -> list[_Assignment]:
        """Return its assignments in this state, without the discarded ones."""
        return [each for each in self.assignments if each.state == state and not each.discarded]

    @property
    def has_ruling(self) -> bool:
        return self.state == Item.State.RULED or self.excluded


def settle(project: Project, item_ids: Collection[int]) -> bool:
    """Derive each item's state from its assignments. Return whether any of them is not open."""
    label_set = project.label_set
    any_is_decided = False
    for batch in in_lists(item_ids, sql.BATCH_SIZE):
        item_changes: _Changes = {}
        assignment_changes: _Changes = defaultdict(dict)
        for item in _read(batch):
            if project.recheck:
                _ask_again_if_answers_differ(item)
            item_changes[item.id] = _settle_item(item, label_set, assignment_changes)
        sql.update_each(Assignment, assignment_changes)
        sql.update_each(Item, item_changes)
        any_is_decided |= any(not changes["missing"] for changes in item_changes.values())
    return any_is_decided


def release(project: Project, assignments: QuerySet[Assignment]) -> bool:
    """Give up those of these assignments that are leases. Return whether there were any."""
    leases = list(assignments.filter(state=Assignment.State.HELD).values_list("id", "item_id", "labels"))
    sql.update_each(Assignment, {pk: {"state": _state_after_lease(bool(labels))} for pk, _, labels in leases})
    settle(project, {item for _, item, _ in leases if item})
    return bool(leases)


def _read(item_ids: list[int]) -> list[_Item]:
    rows = sql.run(
        f"""SELECT i.id, i.state, i.votes, i.abandoned, i.excluded,
            a.id, a.state, a.labels, a.counted, a.discarded, a.flag, a.first_labels
        FROM annotation_site_item i LEFT JOIN annotation_site_assignment a ON a.item_id = i.id
        WHERE i.id IN {sql.placeholders(item_ids)} ORDER BY i.id, a.answered_at, a.id""",
        *item_ids,
    )
    items: dict[int, _Item] = {}
    for item_id, state, votes, abandoned, excluded, assignment_id, *rest in rows:
        item = items.setdefault(item_id, _Item(item_id, state, votes, abandoned, excluded))
        if assignment_id is not None:
            item.assignments.append(_Assignment(assignment_id, *rest))
    return list(items.values())


def _ask_again_if_answers_differ(item: _Item) -> None:
    """When an item's first round of answers differs, those who gave them hold it once more."""
    answers = item.valid(Assignment.State.ANSWERED)
    differ = len(answers) == item.votes and len({each.labels for each in answers}) > 1
    was_asked_again = any(each.first_labels for each in item.assignments)
    if not differ or was_asked_again or item.state != Item.State.OPEN:
        return
    Assignment.objects.filter(pk__in=[each.id for each in answers]).update(
        state=Assignment.State.HELD, first_labels=F("labels")
    )
    for answer in answers:
        answer.state = Assignment.State.HELD
        answer.first_labels = answer.labels


def _settle_item(item: _Item, label_set: LabelSet, assignment_changes: _Changes) -> dict[str, object]:
    """Return the item's new values, and add those of its assignments to `assignment_changes`."""
    answers = item.valid(Assignment.State.ANSWERED)
    leases = item.valid(Assignment.State.HELD)
    result = consensus([json.loads(answer.labels) for answer in answers], item.votes, label_set)
    missing = result.missing if _takes_more_answers(item) else 0
    _count_only(answers[: result.counted], item, assignment_changes)
    _end_leases(leases[missing:], assignment_changes)
    return {
        "missing": missing,
        "unleased": max(0, missing - len(leases)),
        "flagged": any(each.flag for each in item.assignments if not each.discarded),
        "confidence": None,
        **_outcome(item, result, missing),
    }


def _takes_more_answers(item: _Item) -> bool:
    skips = len(item.valid(Assignment.State.SKIPPED))
    return not item.has_ruling and not item.abandoned and skips < MOST_SKIPS


def _count_only(answers: list[_Assignment], item: _Item, changes: _Changes) -> None:
    """Mark these answers as counted, and the item's other assignments as not."""
    counted_ids = {answer.id for answer in answers}
    for assignment in item.assignments:
        counts = assignment.id in counted_ids
        if counts != assignment.counted:
            changes[assignment.id]["counted"] = counts


def _end_leases(leases: list[_Assignment], changes: _Changes) -> None:
    for lease in leases:
        changes[lease.id]["state"] = _state_after_lease(bool(lease.first_labels))


def _state_after_lease(was_second_asking: bool) -> str:
    """A second asking that lapses leaves the first answer standing."""
    return Assignment.State.ANSWERED if was_second_asking else Assignment.State.RELEASED


def _outcome(item: _Item, result: Consensus, missing: int) -> dict[str, object]:
    """Return the item's state and labels, or nothing where a ruling has set them."""
    if item.has_ruling:
        return {}
    if missing:
        return {"state": Item.State.OPEN, "rare": None, "labels": [], "disputed": result.disputed}
    has_too_few_answers = 0 < result.counted < item.votes
    return {
        "state": Item.State.SET_ASIDE if result.rare is None else Item.State.SETTLED,
        "rare": result.rare,
        "labels": result.labels,
        "disputed": result.disputed or has_too_few_answers,
    }
