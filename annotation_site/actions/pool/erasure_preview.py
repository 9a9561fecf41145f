"""Ask what an erasure would take, and carry out what the manager confirms."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.erasing import begin_erasure
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Post, Project
from pssa_core.erasure import own_mark

_KEPT_FOR = timedelta(days=1)


def preview_ids(project: Project, lines: list[str], upload_id: int | None) -> Job:
    if not lines:
        raise ValidationError(_("Give the ids of the posts to erase."))
    return _begin(project, ids=lines, upload=upload_id)


def preview_post(post: Post) -> Job:
    """Preview the erasure of this post alone, whichever others have its id."""
    return _begin(
        post.project, ids=[post.source_id], upload=None, key=own_mark(post.source_id, post.normalized)
    )


def confirm(preview: Job, ticked: Collection[str], *, copies: bool, bar_unknown: bool) -> None:
    """`ticked` has the keys of the posts that were chosen among those that share an id."""
    assert preview.result
    shown = preview.result
    unticked = {post["key"] for post in shown["doubtful"]["posts"]} - set(ticked)
    chosen = {key: post_id for key, post_id in shown["ids"].items() if key not in unticked}
    barred = shown["unknown"] if bar_unknown else []
    if not chosen and not barred:
        raise ValidationError(_("Nothing was erased. Tick what should go."))
    with locked(preview.project_id) as project:
        if project.jobs.filter(pk=preview.pk).exists():  # Otherwise another tab was first.
            lifecycle.remove(preview)
            choices = {"keys": list(map(int, chosen)), "copies": copies, "bar": barred}
            ids = [*dict.fromkeys(chosen.values()), *barred]
            begin_erasure(project, ids, preview.parameters["upload"], **choices)


def is_out_of_date(preview: Job) -> bool:
    changes = (Job.Kind.IMPORT, Job.Kind.UNDO, Job.Kind.ERASE)
    return preview.project.jobs.filter(kind__in=changes, pk__gt=preview.pk).exists()


def preview_again(preview: Job) -> Job:
    with locked(preview.project_id) as project:
        lifecycle.remove(preview)
        return _begin(project, **preview.parameters)


def forget_old() -> None:
    for old in Job.objects.filter(kind=Job.Kind.PREVIEW_ERASURE, created_at__lt=timezone.now() - _KEPT_FOR):
        lifecycle.remove(old)


def _begin(project: Project, **parameters: Any) -> Job:
    with locked(project.pk):
        return lifecycle.enqueue(project, Job.Kind.PREVIEW_ERASURE, **parameters)
