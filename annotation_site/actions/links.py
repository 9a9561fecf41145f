"""A paid link's count, and its end. The caller holds the project's lock."""

from datetime import datetime

from annotation_site.models import Annotator, Link, sql


def credit(annotator: Annotator, gained: int, now: datetime) -> Link | None:
    """The link that they came by, if it is a paid one, with these answers counted."""
    if annotator.link_id is None:
        return None
    [row] = sql.often(
        f"SELECT {sql.columns(Link)} FROM annotation_site_link WHERE id = %s", annotator.link_id
    )
    link = sql.instance(Link, row)
    if gained or not link.opened_at:
        link.done += gained
        sql.update(Link, [link.pk], done=link.done, opened_at=link.opened_at or now)
    if link.done >= link.quota:
        close(link, annotator, now)
    return link


def close(link: Link, annotator: Annotator, now: datetime) -> None:
    if not link.closed_at:
        link.closed_at = now
        link.save(update_fields=["closed_at"])
        update_spent(annotator)


def update_spent(annotator: Annotator) -> None:
    annotator.spent = (
        annotator.links.exists() and not annotator.links.filter(closed_at=None, revoked=False).exists()
    )
    annotator.save(update_fields=["spent"])
