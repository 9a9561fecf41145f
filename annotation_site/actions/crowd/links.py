"""A paid link's count, and its end. The caller holds the project's lock."""

from datetime import datetime

from django.db.models import F

from annotation_site.actions.crowd.ledger import judge_again
from annotation_site.models import Annotator, Batch, Link, Project, sql
from annotation_site.queries.crowd.ledger import links_with_outcome


def credit(project: Project, annotator: Annotator, gained: int, now: datetime) -> Link | None:
    """Return the link that they came by, if it is a paid one, with these answers counted."""
    if annotator.link_id is None:
        return None
    [row] = sql.run_prepared(
        f"SELECT {sql.columns(Link)} FROM annotation_site_link WHERE id = %s", annotator.link_id
    )
    link = sql.instance(Link, row)
    link.done += gained
    sql.update(Link, [link.pk], done=link.done, opened_at=link.opened_at or now, seen_at=now)
    if link.done >= link.quota:
        close(link, annotator, now)
        if gained and link.claims.exists():
            judge_again(project)
    return link


def has_earned_a_code(link: Link, annotator: Annotator) -> bool:
    """A failed practice is work for the manager to decide on, except on Prolific, where it is returned."""
    if link.done > 0 or link.batch is None:
        return True
    has_practised = annotator.suspension == Annotator.Suspension.PRACTICE
    is_their_first = annotator.links.first() == link
    return has_practised and is_their_first and link.batch.platform != Batch.Platform.PROLIFIC


def close(link: Link, annotator: Annotator, now: datetime) -> None:
    if not link.closed_at:
        link.closed_at = now
        link.save(update_fields=["closed_at"])
        update_spent(annotator)


def reopen(project: Project, annotator: Annotator) -> None:
    """They can finish the links that ended early, unless the pay for those is already decided."""
    undecided = links_with_outcome(project).filter(is_approved=False, is_refused=False)
    annotator.links.filter(done__lt=F("quota"), pk__in=undecided.values("pk")).update(closed_at=None)
    update_spent(annotator)


def update_spent(annotator: Annotator) -> None:
    annotator.spent = (
        annotator.links.exists() and not annotator.links.filter(closed_at=None, revoked=False).exists()
    )
    annotator.save(update_fields=["spent"])
