"""A paid link's count, and its end. The caller holds the project's lock."""

from collections.abc import Mapping
from datetime import datetime

from django.db.models import F

from annotation_site.actions.crowd.ledger import judge_again
from annotation_site.models import Annotator, Batch, Link, Project, sql
from annotation_site.queries.crowd.ledger import links_with_outcome


def credit(project: Project, gains: Mapping[Annotator, int], now: datetime) -> dict[Annotator, Link]:
    """Count each one's new answers on the paid link that they came by, and return those links."""
    ids = [person.link_id for person in gains if person.link_id is not None]
    if not ids:
        return {}
    rows = sql.run(
        f"SELECT {sql.columns(Link)} FROM annotation_site_link WHERE id IN {sql.placeholders(ids)}", *ids
    )
    by_id = {link.pk: link for link in (sql.instance(Link, row) for row in rows)}
    links = {person: by_id[person.link_id] for person in gains if person.link_id is not None}
    changes = {}
    for person, link in links.items():
        link.done += gains[person]
        changes[link.pk] = {"done": link.done, "opened_at": link.opened_at or now, "seen_at": now}
    sql.update_each(Link, changes)
    for person, link in links.items():
        if link.done >= link.quota:
            close(link, person, now)
            if gains[person] and link.claims.exists():
                judge_again(project)
    return links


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
