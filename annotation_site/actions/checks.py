"""The practice and check items of a project."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import chosen_labels
from annotation_site.actions.settling import release
from annotation_site.models import Assignment, Check, Item, Project

MOST_CHECKS = 2000


def add_check(project: Project, text: str, labels: Sequence[str], **more: object) -> Check:
    with locked(project.pk) as project:
        if project.checks.filter(retired=False).count() >= MOST_CHECKS:
            raise ValidationError(
                _("A project can have %(limit)s check items at most.") % {"limit": MOST_CHECKS}
            )
        check = Check(project=project, text=text, labels=chosen_labels(project, labels), **more)
        check.clean_fields()
        check.save()
        audit.record(project.pk, audit.Action.CHECKS, added=check.pk)
    return check


def promote(item: Item) -> Check:
    """A settled post becomes a check item for those who have not seen it."""
    with locked(item.project_id) as project:
        item.refresh_from_db()
        if item.rare is None or item.disputed:
            raise ValidationError(_("Only a post whose labels are settled can be a check item."))
        same = project.checks.filter(post=item.post, kind=Check.Kind.CHECK, retired=False).first()
        return same or add_check(project, item.post.text, item.labels, post=item.post)


def retire(project: Project, check_ids: Sequence[int]) -> None:
    """Their answers are kept, and no longer count against anybody."""
    with locked(project.pk) as project:
        if retired := project.checks.filter(pk__in=check_ids, retired=False).update(retired=True):
            release(project, Assignment.objects.filter(check_item__project=project, check_item__retired=True))
            audit.record(project.pk, audit.Action.CHECKS, retired=retired)
