"""Pause annotators, by the evidence or by a manager's word, and discard or restore their answers."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.crowd import links
from annotation_site.actions.crowd.ledger import judge_again
from annotation_site.actions.labelling.answering import Saved
from annotation_site.actions.labelling.settling import release, settle
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.models import Annotator, Assignment, Item, Project
from annotation_site.queries.crowd.checks import check_results
from pssa_core.crowd import screening as rules


def judge(project: Project, annotator: Annotator, saved: Saved) -> None:
    """Weigh the answers just saved. The caller holds the project's lock."""
    before = annotator.suspicion, annotator.fast_answers, annotator.skipping
    annotator.fast_answers = rules.fast_answers_after(annotator.fast_answers, saved.seconds)
    annotator.skipping = rules.skipping_after(annotator.skipping, saved.skips)
    if saved.has_checks:
        annotator.suspicion = rules.suspicion(check_results(annotator))
    if (annotator.suspicion, annotator.fast_answers, annotator.skipping) != before:
        annotator.save(update_fields=["suspicion", "fast_answers", "skipping"])
    is_past_the_limit = {
        Annotator.Suspension.CHECKS: annotator.suspicion >= rules.MOST_SUSPICION,
        Annotator.Suspension.SPEED: annotator.fast_answers >= rules.MOST_FAST_ANSWERS,
        Annotator.Suspension.SKIPPING: annotator.skipping >= rules.MOST_SKIPS,
    }
    for reason, applies in is_past_the_limit.items():
        if applies and not annotator.suspension:
            suspend_by_rule(project, annotator, reason)


def suspend_by_rule(project: Project, annotator: Annotator, reason: str) -> None:
    annotator.suspension = reason
    annotator.save(update_fields=["suspension"])
    if not annotator.rehearsal:
        audit.record(
            project.pk, audit.Action.SUSPENDED, by_rule=True, annotator=annotator.pseudonym, reason=reason
        )


def suspend(annotator: Annotator) -> None:
    with locked(annotator.project_id) as project:
        if Annotator.objects.filter(pk=annotator.pk, suspension="").update(
            suspension=Annotator.Suspension.MANAGER
        ):
            audit.record(project.pk, audit.Action.SUSPENDED, annotator=annotator.pseudonym)
            release(project, annotator.assignments.all())
            judge_again(project)
            advance(project)


def reinstate(annotator: Annotator) -> None:
    """They start with a clean record, and without another practice."""
    with locked(annotator.project_id) as project:
        annotator.refresh_from_db()
        if annotator.discarded:
            raise ValidationError(_("Restore their answers first."))
        if annotator.suspension:
            clean = {
                "suspension": "",
                "suspicion": 0,
                "fast_answers": 0,
                "skipping": 0,
                "qualified": True,
                "judged_from": timezone.now(),
            }
            Annotator.objects.filter(pk=annotator.pk).update(**clean)
            judge_again(project)
            links.reopen(project, annotator)
            audit.record(project.pk, audit.Action.REINSTATED, annotator=annotator.pseudonym)


def discard(annotator: Annotator) -> None:
    """Their answers stop counting, late ones too, and their items open again for others."""
    with locked(annotator.project_id):
        suspend(annotator)
        _discard_or_restore(annotator, True)


def restore(annotator: Annotator) -> None:
    _discard_or_restore(annotator, False)


DECISIONS: dict[str, Callable[[Annotator], None]] = {
    decision.__name__: decision for decision in (suspend, reinstate, discard, restore)
}


def set_discarded(project: Project, assignments: QuerySet[Assignment], discarded: bool) -> None:
    items = list(assignments.exclude(item=None).values_list("item_id", flat=True))
    Item.objects.filter(assignments__in=assignments).update(abandoned=False)
    assignments.update(discarded=discarded)
    settle(project, items)
    advance(project)


def _discard_or_restore(annotator: Annotator, discarded: bool) -> None:
    with locked(annotator.project_id) as project:
        if Annotator.objects.filter(pk=annotator.pk, discarded=not discarded).update(discarded=discarded):
            action = audit.Action.DISCARDED if discarded else audit.Action.RESTORED
            audit.record(project.pk, action, annotator=annotator.pseudonym)
            set_discarded(project, annotator.assignments.all(), discarded)
