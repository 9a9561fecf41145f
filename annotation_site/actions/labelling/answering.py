"""Save an annotator's answers. The caller holds the project's lock.

An item is referred to by its id, and a check or practice item by its id's negative.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from annotation_site.actions.labelling.settling import settle
from annotation_site.models import Annotator, Assignment, Check, Project, sql
from pssa_core.labels import LabelSet


@dataclass(frozen=True)
class Answer:
    item: int
    labels: list[str] | None  # None skips the item
    revision: int | None = None
    seconds: float | None = None  # on the annotator's own clock
    flag: str = ""
    comment: str = ""


class Rejection(NamedTuple):
    item: int | None
    reason: str


class Recalled(NamedTuple):
    """The answer that is stored for an item."""

    item: int
    labels: list[str] | None  # None for a skip
    revision: int | None


class Feedback(NamedTuple):
    item: int
    right: bool
    labels: list[str]
    explanation: str


@dataclass
class Saved:
    gained: int = 0  # the change in the annotator's number of answers
    seconds: list[float] = field(default_factory=list)  # of the first answers
    skips: list[bool] = field(default_factory=list)  # for each item handled for the first time
    changed: set[int] = field(default_factory=set)
    has_checks: bool = False
    rejections: list[Rejection] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)


@dataclass
class _Stored:
    id: int
    handled: bool
    answered: bool  # also while it is being asked again
    revision: int | None
    right: bool | None
    kind: str | None = None  # The rest is a check's.
    expected: str = "[]"
    explanation: str = ""


def save_answers(
    project: Project, given: Mapping[Annotator, Sequence[Answer]], now: datetime
) -> tuple[dict[Annotator, Saved], bool]:
    """Also whether an item that they answered is no longer open, so that its block may be complete."""
    assignments, label_set = _assignments(given), project.label_set
    saved = {
        person: _save(answers, assignments[person.pk], label_set, person.link_id, now)
        for person, answers in given.items()
    }
    return saved, settle(project, {item for each in saved.values() for item in each.changed if item > 0})


def recall(annotator: Annotator, references: Sequence[int]) -> list[Recalled]:
    """Return what is stored for those of these items that the annotator has answered or skipped."""
    asked = Q(item__in=[each for each in references if each > 0])
    asked |= Q(check_item__in=[-each for each in references if each < 0])
    rows = annotator.assignments.filter(asked, state__in=Assignment.HANDLED)
    return [
        Recalled(item or -check, labels or None, revision)
        for item, check, labels, revision in rows.values_list("item", "check_item", "labels", "revision")
    ]


def _save(
    answers: Sequence[Answer],
    assignments: dict[int, _Stored],
    label_set: LabelSet,
    link_id: int | None,
    now: datetime,
) -> Saved:
    saved = Saved()
    for answer in answers:
        stored = assignments.get(answer.item)
        if stored is None:
            saved.rejections.append(Rejection(answer.item, "not_yours"))
            continue
        if answer.labels is not None and not label_set.allows(answer.labels):
            saved.rejections.append(Rejection(answer.item, "invalid_labels"))
            continue
        labels = label_set.ordered(answer.labels or ())
        is_newer = answer.revision is None or stored.revision is None or answer.revision > stored.revision
        if stored.kind == Check.Kind.PRACTICE:
            if is_newer and not stored.handled:  # The explanation gives the answer away, so the first stands.
                _write(stored, answer, labels, link_id, now)
            expected = json.loads(stored.expected)
            saved.feedback.append(Feedback(answer.item, bool(stored.right), expected, stored.explanation))
        elif is_newer:
            if not stored.handled and not stored.answered:
                saved.skips.append(not labels)
                if answer.seconds is not None and labels:
                    saved.seconds.append(answer.seconds)
            saved.gained += _write(stored, answer, labels, link_id, now)
            saved.has_checks |= stored.kind == Check.Kind.CHECK
            saved.changed.add(answer.item)
    return saved


def _assignments(given: Mapping[Annotator, Sequence[Answer]]) -> dict[int, dict[int, _Stored]]:
    """By annotator and reference."""
    own = "a.id, a.state IN ('answered', 'skipped'), CAST(a.labels AS TEXT) <> '[]', a.revision, a.correct"
    references, rows = {answer.item for answers in given.values() for answer in answers}, []
    if items := [each for each in references if each > 0]:
        rows += sql.run_prepared(
            f"""SELECT a.annotator_id, a.item_id, {own} FROM annotation_site_assignment a
            WHERE a.item_id IN {sql.placeholders(items)}""",
            *items,
        )
    if checks := [-each for each in references if each < 0]:
        people = [person.pk for person in given]
        rows += sql.run_prepared(
            f"""SELECT a.annotator_id, -c.id, {own}, c.kind, c.labels, c.explanation
            FROM annotation_site_assignment a JOIN annotation_site_check c ON c.id = a.check_item_id
            WHERE a.annotator_id IN {sql.placeholders(people)}
            AND a.check_item_id IN {sql.placeholders(checks)}""",
            *people,
            *checks,
        )
    found: dict[int, dict[int, _Stored]] = defaultdict(dict)
    for person, reference, *rest in rows:
        found[person][reference] = _Stored(*rest)
    return found


def _write(stored: _Stored, answer: Answer, labels: list[str], link_id: int | None, now: datetime) -> int:
    changes: dict[str, object] = {"flag": answer.flag, "comment": answer.comment}
    if answer.revision is not None:
        changes["revision"] = stored.revision = answer.revision
    was_answered, was_handled, stored.handled = stored.answered, stored.handled, True
    if labels or was_handled or not was_answered:  # To skip a second asking is to stand by the first answer.
        changes["labels"], stored.answered = labels, bool(labels)
    if not was_answered:
        changes |= {"answered_at": now, "link_id": link_id}
    if not was_answered and not was_handled:
        changes["seconds"] = answer.seconds
    if stored.kind == Check.Kind.CHECK and not labels:
        changes["correct"] = None  # Any post may be skipped.
    elif stored.kind in (Check.Kind.CHECK, Check.Kind.PRACTICE):
        changes["correct"] = stored.right = set(labels) == set(json.loads(stored.expected))
    elif stored.kind is None:
        changes["counted"] = stored.answered  # Nearly always so, which saves settling a statement.
    state = Assignment.State.ANSWERED if stored.answered else Assignment.State.SKIPPED
    sql.update(Assignment, [stored.id], state=state, **changes)
    return stored.answered - was_answered
