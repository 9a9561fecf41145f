"""A project's annotators, and how each is doing."""

from dataclasses import dataclass

from django.db.models import Avg, Count, Q, QuerySet

from annotation_site.models import Annotator, Assignment, Check, Project
from annotation_site.queries.crowd.agreement import FirstAnswers

LONGEST_SECONDS = 120  # A longer answer was a break.


@dataclass(frozen=True)
class Record:
    annotator: Annotator
    seconds: float | None  # an answer, on their device
    checks: int
    checks_right: int
    agreement: float | None


def listed_annotators(project: Project) -> QuerySet[Annotator]:
    """Without the paid links that nobody has opened."""
    return project.annotators.filter(merged_into=None, rehearsal=False).exclude(
        seen_at=None, links__isnull=False
    )


def annotator_records(project: Project) -> list[Record]:
    checked = Q(check_item__kind=Check.Kind.CHECK, check_item__state=Check.State.LIVE)
    rows = (
        Assignment.objects.filter(annotator__project=project)
        .values_list("annotator_id")
        .annotate(
            pace=Avg("seconds", filter=Q(seconds__lte=LONGEST_SECONDS)),
            checks=Count("correct", filter=checked),
            right=Count("id", filter=checked & Q(correct=True)),
        )
    )
    figures: dict[int, tuple[float | None, int, int]] = {row[0]: (row[1], row[2], row[3]) for row in rows}
    agreement = FirstAnswers(project).agreement()
    return [
        Record(person, *figures.get(person.pk, (None, 0, 0)), agreement.get(person.pk))
        for person in sorted(
            listed_annotators(project), key=lambda person: not person.suspension or person.discarded
        )
    ]
