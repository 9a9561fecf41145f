"""The adding, resting and retiring of a project's practice and check items."""

from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import validated_labels
from annotation_site.models import Assignment, Check, Item, Project
from annotation_site.queries.crowd.checks import kept_checks, live_checks, resting_checks

MOST_CHECKS = 2000


def add_check(project: Project, text: str, labels: Sequence[str], **fields: object) -> Check:
    with locked(project.pk) as project:
        if kept_checks(project).count() >= MOST_CHECKS:
            message = _("A project can have %(limit)s check items at most.")
            raise ValidationError(message % {"limit": MOST_CHECKS})
        check = Check(project=project, text=text, labels=validated_labels(project, labels), **fields)
        check.clean_fields()
        check.save()
        audit.record(project.pk, audit.Action.CHECKS, added=check.pk)
    return check


def promote(item: Item) -> Check:
    """Copy a settled item as a check item, for those who have not seen it."""
    with locked(item.project_id) as project:
        item.refresh_from_db()
        if item.rare is None or item.disputed:
            raise ValidationError(_("Only a post whose labels are settled can be a check item."))
        earlier_copy = live_checks(project, Check.Kind.CHECK).filter(post=item.post).first()
        return earlier_copy or add_check(project, item.post.text, item.labels, post=item.post)


def retire(project: Project, check_ids: Sequence[int]) -> None:
    """Take the items out of use for good. Their answers are kept, but count against nobody."""
    with locked(project.pk) as project:
        checks = kept_checks(project).filter(pk__in=check_ids)
        if retired := _withdraw(project, checks, Check.State.RETIRED):
            audit.record(project.pk, audit.Action.CHECKS, retired=retired)


def rule(check: Check, *, keep: bool) -> None:
    """Decide on an item that was flagged, or that most people fail."""
    if not keep:
        retire(check.project, [check.pk])
        return
    Check.objects.filter(pk=check.pk).update(reviewed_at=timezone.now())
    audit.record(check.project_id, audit.Action.CHECKS, kept=1)


def rest_doubtful(project: Project) -> None:
    """Rest the items that a new guideline or new labels may have made wrong.

    Nobody must be paused for following the new ones. The caller holds the project's lock.
    """
    live = kept_checks(project).filter(state=Check.State.LIVE)
    doubtful = [check.pk for check in live if check.builtin or not project.label_set.allows(check.labels)]
    if resting := _withdraw(project, live.filter(pk__in=doubtful), Check.State.RESTING):
        audit.record(project.pk, audit.Action.CHECKS, by_rule=True, resting=resting)


def keep(project: Project, check_ids: Collection[int], guideline_version: str | None = None) -> None:
    """Put these resting items back in use, and retire the other resting ones.

    `guideline_version` tells which guideline the manager compared them with.
    """
    with locked(project.pk) as project:
        if guideline_version not in (None, project.guideline_version):
            raise ValidationError(
                _("The guideline or the labels have changed again. Look at the items once more.")
            )
        resting = resting_checks(project)
        if not resting.exists():
            raise ValidationError(_("No item is resting. Somebody may have looked at them already."))
        wanted = [check for check in resting if check.pk in check_ids]
        fitting = [check.pk for check in wanted if project.label_set.allows(check.labels)]
        kept = resting.filter(pk__in=fitting).update(state=Check.State.LIVE)
        retired = resting.update(state=Check.State.RETIRED)
        audit.record(project.pk, audit.Action.CHECKS, kept=kept, retired=retired)


def _withdraw(project: Project, checks: QuerySet[Check], state: Check.State) -> int:
    """Give the items that state, release the leases on them, and return their number."""
    if changed := checks.update(state=state):
        release(project, Assignment.objects.filter(check_item__project=project, check_item__state=state))
    return changed
