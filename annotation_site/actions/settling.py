"""Bring items in line with their answers and leases. The caller holds the project's lock."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Model, QuerySet

from annotation_site.models import Assignment, Item, Project
from annotation_site.models.bulk import BATCH_SIZE
from pssa_core.consensus import consensus
from pssa_core.labels import LabelSet

MOST_SKIPS = 3


def settle(project: Project, item_ids: Collection[int]) -> None:
    label_set, ids = project.label_set, list(item_ids)
    for start in range(0, len(ids), BATCH_SIZE):
        batch = ids[start : start + BATCH_SIZE]
        assignments = defaultdict(list)
        for assignment in Assignment.objects.filter(item__in=batch).order_by("answered_at", "id"):
            assignments[assignment.item_id].append(assignment)
        for item in Item.objects.filter(pk__in=batch):
            _settle_item(item, assignments[item.pk], label_set)


def release(project: Project, assignments: QuerySet[Assignment]) -> bool:
    """Give up those of these assignments that are leases. False if there were none."""
    leases = dict(assignments.filter(state=Assignment.State.HELD).values_list("id", "item_id"))
    Assignment.objects.filter(pk__in=leases).update(state=Assignment.State.RELEASED)
    settle(project, set(leases.values()))
    return bool(leases)


def _settle_item(item: Item, assignments: list[Assignment], label_set: LabelSet) -> None:
    answers = _in_state(assignments, Assignment.State.ANSWERED)
    leases = _in_state(assignments, Assignment.State.HELD)
    result = consensus([answer.labels for answer in answers], item.votes, label_set)
    given_up = item.abandoned or len(_in_state(assignments, Assignment.State.SKIPPED)) >= MOST_SKIPS
    missing = 0 if given_up or item.state == Item.State.RULED else result.missing

    for assignment in assignments:
        _change(assignment, counted=assignment in answers[: result.counted])
    for lease in leases[missing:]:
        _change(lease, state=Assignment.State.RELEASED)
    changes: dict[str, object] = {"missing": missing, "room": max(0, missing - len(leases))}
    if missing:
        changes |= {"state": Item.State.OPEN, "rare": None, "labels": [], "disputed": result.disputed}
    elif item.state != Item.State.RULED:
        state = Item.State.SET_ASIDE if result.rare is None else Item.State.SETTLED
        changes |= {"state": state, "rare": result.rare, "labels": result.labels, "disputed": result.disputed}
    _change(item, **changes)


def _in_state(assignments: Iterable[Assignment], state: str) -> list[Assignment]:
    return [assignment for assignment in assignments if assignment.state == state]


def _change(row: Model, **values: object) -> None:
    if changes := {name: value for name, value in values.items() if getattr(row, name) != value}:
        type(row)._default_manager.filter(pk=row.pk).update(**changes)
