"""The practice that comes before the work. The caller holds the project's lock."""

from django.db.models import F

from annotation_site.actions.crowd.screening import suspend_by_rule
from annotation_site.models import Annotator, Assignment, Check, Project
from annotation_site.queries.crowd.checks import live_checks
from pssa_core.crowd.screening import PRACTICE_TRIES, passes


def judge(project: Project, annotator: Annotator) -> str | None:
    """Return "passed" or "again" once every item is answered. The last failure pauses the annotator."""
    if not project.serves_items and not annotator.rehearsal and not annotator.assignments.exists():
        return None  # A practice that is resting now may be back before their work begins.
    items = live_checks(project, Check.Kind.PRACTICE)
    answers = annotator.assignments.filter(check_item__in=items, state__in=Assignment.HANDLED)
    results = list(answers.values_list("correct", flat=True))
    if len(results) < items.count():
        return None
    annotator.refresh_from_db(fields=["practice_tries"])
    if results:
        annotator.practice_tries += 1
    annotator.qualified = passes(results.count(True), len(results))
    annotator.save(update_fields=["practice_tries", "qualified"])
    if annotator.qualified:
        return "passed" if results else None
    if annotator.practice_tries >= PRACTICE_TRIES:
        suspend_by_rule(project, annotator, Annotator.Suspension.PRACTICE)
        return None
    answers.update(state=Assignment.State.RELEASED, first_labels=F("labels"), labels=[])
    return "again"
