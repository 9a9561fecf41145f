"""A project's practice and check items, and how they were answered."""

from typing import Any

from django.db.models import Count, F, Prefetch, Q, QuerySet, prefetch_related_objects

from annotation_site.models import Annotator, Assignment, Check, Item, Project
from pssa_core.crowd.screening import Result, Tally


def live_checks(project: Project, kind: Check.Kind) -> QuerySet[Check]:
    return project.checks.filter(kind=kind, state=Check.State.LIVE)


def resting_checks(project: Project) -> QuerySet[Check]:
    return project.checks.filter(state=Check.State.RESTING)


def kept_checks(project: Project) -> QuerySet[Check]:
    """Return the practice and check items that are live or resting."""
    return project.checks.exclude(state=Check.State.RETIRED).exclude(kind=Check.Kind.SAMPLE)


def checks_with_results(project: Project) -> list[Any]:
    """Return the live practice and check items, each with its `tally`."""
    live = kept_checks(project).filter(state=Check.State.LIVE)
    tallies = _tallies(Assignment.objects.filter(check_item__in=live))
    checks: list[Any] = list(live)
    for check in checks:
        check.tally = tallies.get(check.pk, Tally())
    return checks


def check_results(annotator: Annotator) -> list[Result]:
    """Return the annotator's answers to the check items that count, in order. A skip is no answer."""
    answers = annotator.assignments.filter(
        check_item__kind=Check.Kind.CHECK,
        check_item__state=Check.State.LIVE,
        answered_at__gt=F("annotator__judged_from"),
        correct__isnull=False,
    )
    rows = list(answers.order_by("id").values_list("check_item", "labels", "correct"))
    failed_ids = [check_id for check_id, _labels, is_right in rows if not is_right]
    others = _tallies(Assignment.objects.filter(check_item__in=failed_ids).exclude(annotator=annotator))
    return [
        Result(tuple(labels), bool(is_right), others.get(check_id, Tally()))
        for check_id, labels, is_right in rows
    ]


def checks_to_review(project: Project) -> list[Any]:
    """Return the live items that most people fail or that have new flags. Each has its `flags`."""
    flagged = Assignment.objects.filter(check_item__project=project, discarded=False).exclude(flag="")
    unseen = Q(check_item__reviewed_at=None) | Q(answered_at__gt=F("check_item__reviewed_at"))
    new_flags = flagged.filter(unseen).select_related("annotator")
    checks = checks_with_results(project)
    prefetch_related_objects(checks, Prefetch("assignments", new_flags, to_attr="flags"))
    return [check for check in checks if check.flags or (check.tally.most_fail and not check.reviewed_at)]


def promotable(project: Project) -> QuerySet[Item]:
    """Return the items that could become check items: several people all agreed, or there is a ruling."""
    unanimous = Q(state=Item.State.SETTLED, disputed=False, flagged=False, votes__gt=1)
    sure = Q(state=Item.State.RULED) | unanimous
    copied = project.checks.filter(kind=Check.Kind.CHECK).exclude(post=None).values("post")
    return project.items.filter(sure).exclude(post__in=copied).select_related("post").order_by("-id")


def _tallies(answers: QuerySet[Assignment]) -> dict[int, Tally]:
    """Count the answers by check item.

    Those who are paused are left out, since the careless would make every item look hard.
    """
    rows = (
        answers.filter(annotator__suspension="", annotator__rehearsal=False, discarded=False)
        .values_list("check_item")
        .annotate(right=Count("id", filter=Q(correct=True)), total=Count("correct"))
    )
    return {check_id: Tally(right, total) for check_id, right, total in rows}
