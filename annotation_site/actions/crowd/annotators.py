"""The inviting of annotators, and the renewing and revoking of their links."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.models import Annotator, Project

MOST_INVITATIONS = 1000


def invite(project: Project, names: Sequence[str]) -> list[tuple[Annotator, str]]:
    """Return a new annotator for each name, with the secret of their link."""
    if len(names) > MOST_INVITATIONS:
        raise ValidationError(_("Invite at most %(limit)s people at a time.") % {"limit": MOST_INVITATIONS})
    invited = []
    with locked(project.pk):
        for name in names:
            annotator = Annotator(project=project, name=name)
            annotator.clean_fields()
            annotator.save()
            invited.append((annotator, issue_token(annotator=annotator)))
        pseudonyms = [annotator.pseudonym for annotator, _secret in invited]
        audit.record(project.pk, audit.Action.INVITED, annotator=pseudonyms)
    return invited


def join_own_project(project: Project, manager: User) -> str:
    """Return a secret for the manager's own labelling page.

    Earlier ones stay valid, since a tab may still hold answers.
    """
    with locked(project.pk):
        annotator, _created = project.annotators.update_or_create(
            manager=manager, defaults={"name": manager.username, "revoked": False}
        )
        return issue_token(annotator=annotator)


def renew_link(annotator: Annotator) -> str:
    """End an invited annotator's link, and return the secret of a new one."""
    if annotator.links.exists():
        raise ValidationError(_("A paid link cannot be replaced. Issue another batch."))
    with locked(annotator.project_id):
        annotator.tokens.all().delete()
        Annotator.objects.filter(pk=annotator.pk).update(revoked=False)
        audit.record(annotator.project_id, audit.Action.RENEWED, annotator=annotator.pseudonym)
        return issue_token(annotator=annotator)


def revoke(annotator: Annotator) -> None:
    """End all of the annotator's links. Their answers stay."""
    with locked(annotator.project_id) as project:
        annotator.tokens.all().delete()
        Annotator.objects.filter(pk=annotator.pk).update(revoked=True)
        annotator.links.update(revoked=True)
        release(project, annotator.assignments.all())
        audit.record(project.pk, audit.Action.REVOKED, annotator=annotator.pseudonym)
        advance(project)
