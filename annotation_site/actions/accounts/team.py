"""The adding and removing of a project's managers and reviewers."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.accounts.sign_in import create_account, end_sign_in_link, new_sign_in_path
from annotation_site.actions.crowd.annotators import revoke
from annotation_site.actions.locking import locked
from annotation_site.models import Project, Reviewer, Sponsorship
from annotation_site.queries.accounts.names import account_named
from annotation_site.queries.accounts.sign_in import may_let_in


def add_manager(project: Project, by: User, name: str) -> tuple[User, str | None]:
    """Return the manager, and a path that signs them in if their account is new."""
    with locked(project.pk):
        known = account_named(name)
        if hasattr(known, "reviewer"):
            raise ValidationError(_("That user name is taken. Choose another."))
        manager = known or create_account(name)
        project.managers.add(manager)
        audit.record(project.pk, audit.Action.PEOPLE, manager_added=manager.username)
        if known:
            return manager, None
        Sponsorship.objects.create(account=manager, sponsor=by)
        return manager, new_sign_in_path(manager, by)


def remove_manager(project: Project, manager: User) -> None:
    with locked(project.pk):
        if not project.managers.exclude(pk=manager.pk).exists():
            raise ValidationError(_("A project needs at least one manager."))
        project.managers.remove(manager)
        end_sign_in_link(manager)
        audit.record(project.pk, audit.Action.PEOPLE, manager_removed=manager.username)
        for seat in project.annotators.filter(manager=manager):
            revoke(seat)


def let_in(project: Project, by: User, manager: User) -> str:
    """Return a path that signs the manager in, after which they can set a new password."""
    if not may_let_in(by, manager):
        raise ValidationError(_("You cannot do this for that account. Run “pssa link” on the server."))
    audit.record(project.pk, audit.Action.PEOPLE, sign_in_link=manager.username)
    return new_sign_in_path(manager, by)


def add_reviewer(project: Project, by: User, name: str) -> tuple[User, str]:
    """Return a new account, or this project's reviewer again, with a path that signs them in."""
    with locked(project.pk):
        account = account_named(name)
        if account is None:
            account = create_account(name)
            Reviewer.objects.create(project=project, user=account)
            audit.record(project.pk, audit.Action.PEOPLE, reviewer_added=account.username)
        elif project.reviewers.filter(user=account).exists():
            audit.record(project.pk, audit.Action.PEOPLE, sign_in_link=account.username)
        else:
            raise ValidationError(_("That user name is taken. Choose another."))
        return account, new_sign_in_path(account, by)


def remove_reviewer(reviewer: Reviewer) -> None:
    with locked(reviewer.project_id):
        audit.record(reviewer.project_id, audit.Action.PEOPLE, reviewer_removed=reviewer.user.username)
        reviewer.user.delete()
