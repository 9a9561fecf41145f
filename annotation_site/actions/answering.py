"""Save an annotator's answers. The caller holds the project's lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from annotation_site.actions.settling import settle
from annotation_site.models import Annotator, Assignment, Project, sql


@dataclass(frozen=True)
class Answer:
    item: int
    labels: list[str] | None  # None skips the item
    revision: int | None = None


@dataclass(frozen=True)
class Rejection:
    item: int | None
    reason: str


@dataclass
class _Stored:
    id: int
    answered: bool
    revision: int | None


def save_answers(
    project: Project, annotator: Annotator, answers: Sequence[Answer], now: datetime
) -> tuple[int, list[Rejection]]:
    """Returns the change in the annotator's number of answers, and those that were not saved."""
    if not answers:
        return 0, []
    rows = sql.run(
        f"""SELECT item_id, id, state = 'answered', revision FROM annotation_site_assignment
        WHERE annotator_id = %s AND item_id IN {sql.marks(answers)}""",
        annotator.pk,
        *(answer.item for answer in answers),
    )
    assignments = {item: _Stored(*rest) for item, *rest in rows}
    label_set = project.label_set
    gained, rejections, changed = 0, [], set()
    for answer in answers:
        stored = assignments.get(answer.item)
        if stored is None:
            rejections.append(Rejection(answer.item, "not_yours"))
        elif answer.labels is not None and not label_set.allows(answer.labels):
            rejections.append(Rejection(answer.item, "invalid_labels"))
        elif answer.revision is None or stored.revision is None or answer.revision > stored.revision:
            gained += _write(stored, label_set.ordered(answer.labels or ()), answer.revision, now)
            changed.add(answer.item)
    settle(project, changed)
    return gained, rejections


def _write(stored: _Stored, labels: list[str], revision: int | None, now: datetime) -> int:
    was_answered, stored.answered = stored.answered, bool(labels)
    if revision is not None:
        stored.revision = revision
    state = Assignment.State.ANSWERED if labels else Assignment.State.SKIPPED
    place = {} if was_answered else {"answered_at": now}
    sql.update(Assignment, [stored.id], state=state, labels=labels, revision=stored.revision, **place)
    return stored.answered - was_answered
