"""Ask for posts to be erased, and count what an erasure takes."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import as_refusal
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project, Upload
from annotation_site.queries.pool.copies import Reach
from annotation_site.queries.pool.named_posts import in_upload, name_posts
from annotation_site.queries.pool.texts import Table


def erase_at_once(project: Project, ids: list[str], upload: Upload | None = None) -> Job:
    """Nobody looks at what will go, so an id of several different posts is refused."""
    if not ids:
        raise ValidationError(_("Give the ids of the posts to erase."))
    upload_id = upload.pk if upload else None
    with as_refusal():
        name_posts(project, ids, in_upload(upload_id) & Q(upload__complete=True)).require_no_shared_id()
    return begin_erasure(project, ids, upload_id)


def begin_erasure(project: Project, ids: list[str], upload_id: int | None, **choices: Any) -> Job:
    """Queue the erasure. A manager who has seen a preview gives their choices.

    Those are the `keys` of the posts to take, whether to take `copies`, and the unknown ids to `bar`.
    """
    with locked(project.pk):
        audit.record(project.pk, audit.Action.REMOVED, ids=len(ids))
        return lifecycle.enqueue(project, Job.Kind.ERASE, ids=ids, upload=upload_id, **choices)


def counts_of(reaches: Iterable[Reach]) -> dict[str, int]:
    """A post counts once if it is not in the pool. The `other_rows` only repeat the posts."""
    posts = 0
    other_rows = 0
    counted: set[tuple[Table, int]] = set()  # A sentence can be named by its own id and by its document's.
    for reach in reaches:
        keys = {row.key for row in reach.rows if row.table != Table.DOCUMENT} - counted
        counted |= keys
        if keys:
            own = max(1, sum(table == Table.POST for table, _pk in keys))
            posts += own
            other_rows += len(keys) - own
    return {"removed": posts, "other_rows": other_rows}
