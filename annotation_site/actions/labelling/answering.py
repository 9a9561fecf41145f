"""Save annotators' answers. The caller holds the project's lock."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from annotation_site.actions.labelling.references import Reference, check_ids, item_ids
from annotation_site.actions.labelling.settling import settle
from annotation_site.models import Annotator, Assignment, Check, Project, sql
from pssa_core.labels import LabelSet


@dataclass(frozen=True)
class Answer:
    item: Reference
    labels: list[str] | None  # None skips the item
    revision: int | None = None
    seconds: float | None = None  # on the annotator's own clock
    flag: str = ""
    comment: str = ""


class Rejection(NamedTuple):
    item: Reference
    reason: str


class Recalled(NamedTuple):
    """It is the answer that is stored for an item."""

    item: Reference
    labels: list[str] | None  # None for a skip
    revision: int | None


class Feedback(NamedTuple):
    item: Reference
    right: bool
    labels: list[str]
    explanation: str


@dataclass
class Saved:
    gained: int = 0  # the change in the annotator's number of answers
    seconds: list[float] = field(default_factory=list)  # of the first answers
    skips: list[bool] = field(default_factory=list)  # for each item handled for the first time
    changed: set[Reference] = field(default_factory=set)
    has_checks: bool = False
    rejections: list[Rejection] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)


@dataclass
class _Assignment:
    """It has what saving needs to know of an assignment, and collects the changes to it."""

    id: int
    handled: bool
    answered: bool  # also while it is being asked again
    revision: int | None
    right: bool | None
    check_kind: str | None = None
    expected: str = "[]"  # a check's labels
    explanation: str = ""
    changes: dict[str, object] = field(default_factory=dict)


def save_answers(
    project: Project, given: Mapping[Annotator, Sequence[Answer]], now: datetime
) -> tuple[dict[Annotator, Saved], bool]:
    """Return what was saved for each, and whether any of the items is decided, which may complete a block."""
    assignments = _assignments(given)
    label_set = project.label_set
    saved = {
        person: _save(answers, assignments[person.pk], label_set, person.link_id, now)
        for person, answers in given.items()
    }
    changes = {each.id: each.changes for own in assignments.values() for each in own.values() if each.changes}
    sql.update_each(Assignment, changes)
    changed = {item for each in saved.values() for item in each.changed}
    return saved, settle(project, item_ids(changed))


def recall(annotator: Annotator, references: Sequence[Reference]) -> list[Recalled]:
    """Return what is stored for those of these items that the annotator has answered or skipped."""
    asked = Q(item__in=item_ids(references)) | Q(check_item__in=check_ids(references))
    rows = annotator.assignments.filter(asked, state__in=Assignment.HANDLED)
    return [
        Recalled(Reference.of_assignment(item, check), labels or None, revision)
        for item, check, labels, revision in rows.values_list("item", "check_item", "labels", "revision")
    ]


def _assignments(given: Mapping[Annotator, Sequence[Answer]]) -> dict[int, dict[Reference, _Assignment]]:
    """Return the assignments that these answers may belong to, by annotator and item."""
    columns = """a.annotator_id, a.item_id, a.check_item_id,
        a.id, a.state IN ('answered', 'skipped'), CAST(a.labels AS TEXT) <> '[]', a.revision, a.correct"""
    references = {answer.item for answers in given.values() for answer in answers}
    rows = []
    if items := item_ids(references):
        rows += sql.run(
            f"""SELECT {columns} FROM annotation_site_assignment a
            WHERE a.item_id IN {sql.placeholders(items)}""",
            *items,
        )
    if checks := check_ids(references):
        people = [person.pk for person in given]
        rows += sql.run(
            f"""SELECT {columns}, c.kind, c.labels, c.explanation
            FROM annotation_site_assignment a JOIN annotation_site_check c ON c.id = a.check_item_id
            WHERE a.annotator_id IN {sql.placeholders(people)}
            AND a.check_item_id IN {sql.placeholders(checks)}""",
            *people,
            *checks,
        )
    found: dict[int, dict[Reference, _Assignment]] = defaultdict(dict)
    for person, item, check, *rest in rows:
        found[person][Reference.of_assignment(item, check)] = _Assignment(*rest)
    return found


def _save(
    answers: Sequence[Answer],
    assignments: dict[Reference, _Assignment],
    label_set: LabelSet,
    link_id: int | None,
    now: datetime,
) -> Saved:
    saved = Saved()
    for answer in answers:
        assignment = assignments.get(answer.item)
        if assignment is None:
            saved.rejections.append(Rejection(answer.item, "not_yours"))
            continue
        if answer.labels is not None and not label_set.allows(answer.labels):
            saved.rejections.append(Rejection(answer.item, "invalid_labels"))
            continue
        labels = label_set.ordered(answer.labels or ())
        is_newer = _is_newer(answer, assignment)
        if assignment.check_kind == Check.Kind.PRACTICE:
            # The explanation gives the answer away, so the first answer stands.
            if is_newer and not assignment.handled:
                _apply(assignment, answer, labels, link_id, now)
            expected = json.loads(assignment.expected)
            saved.feedback.append(
                Feedback(answer.item, bool(assignment.right), expected, assignment.explanation)
            )
        elif is_newer:
            _count(saved, assignment, answer, labels)
            _apply(assignment, answer, labels, link_id, now)
    return saved


def _is_newer(answer: Answer, assignment: _Assignment) -> bool:
    return answer.revision is None or assignment.revision is None or answer.revision > assignment.revision


def _count(saved: Saved, assignment: _Assignment, answer: Answer, labels: list[str]) -> None:
    """Note what the answer is about to change, for the annotator's count and for screening."""
    if not assignment.handled and not assignment.answered:
        saved.skips.append(not labels)
        if answer.seconds is not None and labels:
            saved.seconds.append(answer.seconds)
    if labels and not assignment.answered:
        saved.gained += 1
    elif not labels and assignment.answered and assignment.handled:
        saved.gained -= 1
    saved.has_checks |= assignment.check_kind == Check.Kind.CHECK
    saved.changed.add(answer.item)


def _apply(
    assignment: _Assignment, answer: Answer, labels: list[str], link_id: int | None, now: datetime
) -> None:
    """Put the answer among the assignment's changes. A skip has no labels."""
    changes = assignment.changes
    changes |= {"flag": answer.flag, "comment": answer.comment}
    if answer.revision is not None:
        changes["revision"] = assignment.revision = answer.revision
    if not assignment.answered:
        changes |= {"answered_at": now, "link_id": link_id}
        if not assignment.handled:
            changes["seconds"] = answer.seconds

    is_second_asking = assignment.answered and not assignment.handled
    if labels or not is_second_asking:  # To skip a second asking is to stand by the first answer.
        changes["labels"] = labels
        assignment.answered = bool(labels)
    assignment.handled = True
    changes["state"] = Assignment.State.ANSWERED if assignment.answered else Assignment.State.SKIPPED

    if assignment.check_kind is None:
        changes["counted"] = assignment.answered  # Nearly always so, which saves settling a statement.
    elif assignment.check_kind == Check.Kind.CHECK and not labels:
        changes["correct"] = None  # Any post may be skipped.
    elif assignment.check_kind in (Check.Kind.CHECK, Check.Kind.PRACTICE):
        changes["correct"] = assignment.right = set(labels) == set(json.loads(assignment.expected))
