"""A project's annotators, and how each is doing."""

from dataclasses import dataclass

from django.db.models import Avg, Count, Q, QuerySet

from annotation_site.models import Annotator, Assignment, Check, Project
from annotation_site.queries.crowd.agreement import FirstAnswers

LONGEST_SECONDS = 120  # A longer answer was a break.


@dataclass(frozen=True)
class Record:
    annotator: Annotator
    seconds: float | None  # the mean time for an answer, on their device
    checks: int
    checks_right: int
    agreement: float | None


def listed_annotators(project: Project) -> QuerySet[Annotator]:
    """Return the annotators who stand for a person each. That leaves out paid links that nobody opened."""
    annotators = project.annotators.filter(merged_into=None, rehearsal=False)
    return annotators.exclude(seen_at=None, links__isnull=False)


def annotator_records(project: Project) -> list[Record]:
    """Return a record for each listed annotator. Those who wait for a manager's decision come first."""
    figures = _figures_by_annotator(project)
    agreement = FirstAnswers(project).agreement()
    annotators = sorted(listed_annotators(project), key=_waits_for_a_decision, reverse=True)
    records = []
    for annotator in annotators:
        seconds, checks, checks_right = figures.get(annotator.pk, (None, 0, 0))
        records.append(Record(annotator, seconds, checks, checks_right, agreement.get(annotator.pk)))
    return records


def _waits_for_a_decision(annotator: Annotator) -> bool:
    return bool(annotator.suspension) and not annotator.discarded


def _figures_by_annotator(project: Project) -> dict[int, tuple[float | None, int, int]]:
    """Return each annotator's mean seconds, answers to check items, and right ones among those."""
    is_a_check = Q(check_item__kind=Check.Kind.CHECK, check_item__state=Check.State.LIVE)
    rows = (
        Assignment.objects.filter(annotator__project=project)
        .values_list("annotator_id")
        .annotate(
            pace=Avg("seconds", filter=Q(seconds__lte=LONGEST_SECONDS)),
            checks=Count("correct", filter=is_a_check),
            right=Count("id", filter=is_a_check & Q(correct=True)),
        )
    )
    return {annotator_id: (pace, checks, right) for annotator_id, pace, checks, right in rows}
