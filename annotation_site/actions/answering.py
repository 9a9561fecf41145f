"""Save an annotator's answers. The caller holds the project's lock.

An item is referred to by its id, and a check or practice item by its id's negative.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from annotation_site.actions.settling import settle
from annotation_site.models import Annotator, Assignment, Check, Project, sql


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


class Feedback(NamedTuple):
    item: int
    right: bool
    labels: list[str]
    explanation: str


@dataclass
class Saved:
    gained: int = 0  # the change in the annotator's number of answers
    seconds: list[float] = field(default_factory=list)  # of the first answers and skips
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


def save_answers(project: Project, annotator: Annotator, answers: Sequence[Answer], now: datetime) -> Saved:
    saved, changed, label_set = Saved(), set(), project.label_set
    assignments = _assignments(annotator, [answer.item for answer in answers])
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
                _write(stored, answer, labels, now)
            expected = json.loads(stored.expected)
            saved.feedback.append(Feedback(answer.item, bool(stored.right), expected, stored.explanation))
        elif is_newer:
            if answer.seconds is not None and not stored.handled and not stored.answered:
                saved.seconds.append(answer.seconds)
            saved.gained += _write(stored, answer, labels, now)
            saved.has_checks |= stored.kind == Check.Kind.CHECK
            changed.add(answer.item)
    settle(project, [item for item in changed if item > 0])
    return saved


def _assignments(annotator: Annotator, references: list[int]) -> dict[int, _Stored]:
    own = "a.id, a.state IN ('answered', 'skipped'), CAST(a.labels AS TEXT) <> '[]', a.revision, a.correct"
    rows = []
    if items := [each for each in references if each > 0]:
        rows += sql.run(
            f"""SELECT a.item_id, {own} FROM annotation_site_assignment a
            WHERE a.annotator_id = %s AND a.item_id IN {sql.marks(items)}""",
            annotator.pk,
            *items,
        )
    if checks := [-each for each in references if each < 0]:
        rows += sql.run(
            f"""SELECT -c.id, {own}, c.kind, c.labels, c.explanation
            FROM annotation_site_assignment a JOIN annotation_site_check c ON c.id = a.check_item_id
            WHERE a.annotator_id = %s AND a.check_item_id IN {sql.marks(checks)}""",
            annotator.pk,
            *checks,
        )
    return {reference: _Stored(*rest) for reference, *rest in rows}


def _write(stored: _Stored, answer: Answer, labels: list[str], now: datetime) -> int:
    changes: dict[str, object] = {"flag": answer.flag, "comment": answer.comment}
    if answer.revision is not None:
        changes["revision"] = stored.revision = answer.revision
    was_answered, was_handled, stored.handled = stored.answered, stored.handled, True
    if labels or was_handled or not was_answered:  # To skip a second asking is to stand by the first answer.
        changes["labels"], stored.answered = labels, bool(labels)
    if not was_answered:
        changes["answered_at"] = now
    if not was_answered and not was_handled:
        changes["seconds"] = answer.seconds
    if stored.kind in (Check.Kind.CHECK, Check.Kind.PRACTICE):
        changes["correct"] = stored.right = set(labels) == set(json.loads(stored.expected))
    state = Assignment.State.ANSWERED if stored.answered else Assignment.State.SKIPPED
    sql.update(Assignment, [stored.id], state=state, **changes)
    return stored.answered - was_answered
