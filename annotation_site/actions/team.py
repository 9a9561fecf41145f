"""A project's managers and reviewers."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.people import ensure_manager, revoke, user_name
from annotation_site.links import sign_in_path
from annotation_site.models import Project, Reviewer, Sponsorship
from annotation_site.queries.access import may_let_in


def add_manager(project: Project, by: User, name: str) -> tuple[User, str | None]:
    """With a path that signs them in, if their account is new."""
    with locked(project.pk):
        known = User.objects.filter(username=user_name(name)).first()
        if hasattr(known, "reviewer"):
            raise ValidationError(_("That user name is taken. Choose another."))
        project.managers.add(manager := known or ensure_manager(name))
        audit.record(project.pk, audit.Action.PEOPLE, manager_added=manager.username)
        if known:
            return manager, None
        Sponsorship.objects.create(account=manager, sponsor=by)
        return manager, sign_in_path(manager)


def remove_manager(project: Project, manager: User) -> None:
    with locked(project.pk):
        if not project.managers.exclude(pk=manager.pk).exists():
            raise ValidationError(_("A project needs at least one manager."))
        project.managers.remove(manager)
        audit.record(project.pk, audit.Action.PEOPLE, manager_removed=manager.username)
        for seat in project.annotators.filter(manager=manager):
            revoke(seat)


def let_in(project: Project, by: User, manager: User) -> str:
    """A path that signs them in, after which they can set a new password."""
    if not may_let_in(by, manager):
        raise ValidationError(_("You cannot do this for that account. Run “pssa link” on the server."))
    audit.record(project.pk, audit.Action.PEOPLE, sign_in_link=manager.username)
    return sign_in_path(manager)


def add_reviewer(project: Project, name: str) -> User:
    """A new account, or this project's reviewer again. Never another's: the manager sees its link."""
    with locked(project.pk):
        if known := project.reviewers.filter(user__username=user_name(name)).first():
            audit.record(project.pk, audit.Action.PEOPLE, sign_in_link=known.user.username)
            return known.user
        if User.objects.filter(username=user_name(name)).exists():
            raise ValidationError(_("That user name is taken. Choose another."))
        audit.record(project.pk, audit.Action.PEOPLE, reviewer_added=name)
        return Reviewer.objects.create(project=project, user=ensure_manager(name)).user


def remove_reviewer(reviewer: Reviewer) -> None:
    with locked(reviewer.project_id):
        audit.record(reviewer.project_id, audit.Action.PEOPLE, reviewer_removed=reviewer.user.username)
        reviewer.user.delete()
