"""The letting in of the participants that Prolific sends to a study's shared link.

Prolific does not say when somebody returns the study. It just sends another, so a place is held only by
finished work, or by a page that is in use.
"""

import re
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.actions.crowd import links
from annotation_site.actions.locking import locked
from annotation_site.models import Batch, Link, Project
from annotation_site.queries.crowd.ledger import links_with_outcome
from pssa_core.crowd.claims import RETURNED

PLACE_HELD_FOR = timedelta(minutes=1)  # A page in use calls at least twice as often.
_PROLIFIC_ID = re.compile("[0-9A-Za-z]{16,40}")


class PlacesInUseError(Exception):
    """Every place is held, but one comes free soon if its holder has left."""


def join(batch: Batch, participant: str, submission: str) -> str:
    """Return a secret for this participant's own link, which is made on their first visit."""
    if not _PROLIFIC_ID.fullmatch(participant):
        raise ValidationError(_("This link lacks your Prolific ID. Open it from Prolific."))
    with locked(batch.project_id) as project:
        batch.refresh_from_db()
        link = batch.links.filter(code=participant.upper()).first()
        if link is None:
            link = _new_link(project, batch, participant)
        if link.revoked or link.annotator.revoked:
            raise ValidationError(_("The manager has ended your part in this job. Return it on Prolific."))
        link.seen_at = timezone.now()
        if _PROLIFIC_ID.fullmatch(submission):
            link.submission = submission
        link.save(update_fields=["seen_at", "submission"])
        return issue_token(annotator=link.annotator, link=link)


def _new_link(project: Project, batch: Batch, participant: str) -> Link:
    _require_a_place(project, batch)
    annotator, _is_new = project.annotators.get_or_create(
        platform_id=f"{batch.platform}:{participant.lower()}", defaults={"name": participant}
    )
    if annotator.suspension:
        raise ValidationError(_("Your work in this project has been paused. Return the study on Prolific."))
    link = batch.links.create(
        annotator=annotator,
        name=f"b{batch.pk}n{batch.links.count() + 1}",
        code=participant.upper(),
        quota=batch.quota,
    )
    links.update_spent(annotator)
    return link


def _require_a_place(project: Project, batch: Batch) -> None:
    batch_links = links_with_outcome(project).filter(batch=batch)
    was_returned = Q(claims__status__in=RETURNED)
    in_good_standing = Q(revoked=False, annotator__suspension="") & ~was_returned & Q(is_refused=False)
    finished = Q(is_approved=True) | (in_good_standing & Q(done__gte=F("quota")))
    in_use = in_good_standing & Q(closed_at=None, seen_at__gte=timezone.now() - PLACE_HELD_FOR)
    if batch.revoked or batch_links.filter(finished).count() >= batch.size:
        raise ValidationError(_("This job has no place left."))
    if batch_links.filter(finished | in_use).count() >= batch.size:
        raise PlacesInUseError
