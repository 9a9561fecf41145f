"""Save an annotator's answers. The caller holds the project's lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from annotation_site.actions.settling import settle
from annotation_site.models import Annotator, Assignment, Project


@dataclass(frozen=True)
class Answer:
    item: int
    labels: list[str] | None  # None skips the item
    revision: int | None = None


@dataclass(frozen=True)
class Rejection:
    item: int | None
    reason: str


def save_answers(
    project: Project, annotator: Annotator, answers: Sequence[Answer], now: datetime
) -> tuple[int, list[Rejection]]:
    """Returns the change in the annotator's number of answers, and those that were not saved."""
    own = Assignment.objects.filter(annotator=annotator, item__in=[answer.item for answer in answers])
    assignments = {assignment.item_id: assignment for assignment in own}
    label_set = project.label_set
    gained, rejections, changed = 0, [], set()
    for answer in answers:
        assignment = assignments.get(answer.item)
        if assignment is None:
            rejections.append(Rejection(answer.item, "not_yours"))
        elif answer.labels is not None and not label_set.allows(answer.labels):
            rejections.append(Rejection(answer.item, "invalid_labels"))
        elif not _is_replay(answer, assignment):
            was_answered, is_answered = (
                assignment.state == Assignment.State.ANSWERED,
                answer.labels is not None,
            )
            gained += is_answered - was_answered
            assignment.state = Assignment.State.ANSWERED if is_answered else Assignment.State.SKIPPED
            assignment.labels = label_set.ordered(answer.labels or ())
            if answer.revision is not None:
                assignment.revision = answer.revision
            if not was_answered:
                assignment.answered_at = now
            assignment.save(update_fields=["state", "labels", "revision", "answered_at"])
            changed.add(answer.item)
    settle(project, changed)
    return gained, rejections


def _is_replay(answer: Answer, stored: Assignment) -> bool:
    return answer.revision is not None and stored.revision is not None and answer.revision <= stored.revision
