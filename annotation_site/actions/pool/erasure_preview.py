"""Show a manager what an erasure would take, and carry out what they confirm.

A preview names rows, and holds none of their text.
"""

from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.erasing import begin_erasure, counts_of
from annotation_site.jobs import lifecycle
from annotation_site.models import Assignment, Job, Post, Project
from annotation_site.queries.pool.copies import Reach, find_copies
from annotation_site.queries.pool.named_posts import in_upload, name_posts
from annotation_site.queries.pool.texts import Table
from pssa_core.erasure import own_mark

MOST_SHOWN = 200  # of the posts that go, and of those to choose among
COPIES_SHOWN = 3
_KEPT_FOR = timedelta(days=1)


def preview_ids(project: Project, lines: list[str], upload_id: int | None) -> Job:
    if not lines:
        raise ValidationError(_("Give the ids of the posts to erase."))
    return _begin(project, ids=lines, upload=upload_id)


def preview_post(post: Post) -> Job:
    """For this post alone, whichever others have its id."""
    return _begin(
        post.project, ids=[post.source_id], upload=None, key=own_mark(post.source_id, post.normalized)
    )


def run_preview(job: Job) -> None:
    project, given = job.project, job.parameters
    where = in_upload(given["upload"]) & Q(upload__complete=True)
    naming = name_posts(project, given["ids"], where, split="key" not in given)
    if "key" in given:
        naming.posts = [post for post in naming.posts if post.key == given["key"]]
    reaches = find_copies(project, naming.posts, lambda done: lifecycle.report(job, progress=0.99 * done))
    sure = [each for each in reaches if "key" in given or not each.post.shares_its_id]
    doubtful = [each for each in reaches if "key" not in given and each.post.shares_its_id]
    answers = _answers_by_post(project)
    result = {
        "ids": {str(each.post.key): each.post.main.source_id for each in [*sure, *doubtful[:MOST_SHOWN]]},
        "sure": _summary(sure, answers),
        "doubtful": _summary(doubtful, answers),
        "unknown": naming.unknown,
        "erased_before": len(naming.erased_before),
    }
    with locked(project.pk):
        lifecycle.finish(job, result)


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
    changes = (Job.Kind.IMPORT, Job.Kind.UNDO, Job.Kind.REMOVE)
    return preview.project.jobs.filter(kind__in=changes, pk__gt=preview.pk).exists()


def preview_again(preview: Job) -> Job:
    with locked(preview.project_id) as project:
        lifecycle.remove(preview)
        return _begin(project, **preview.parameters)


def forget_old() -> None:
    for old in Job.objects.filter(kind=Job.Kind.FIND, created_at__lt=timezone.now() - _KEPT_FOR):
        lifecycle.remove(old)


def _begin(project: Project, **parameters: Any) -> Job:
    with locked(project.pk):
        return lifecycle.enqueue(project, Job.Kind.FIND, **parameters)


def _answers_by_post(project: Project) -> Counter[int]:
    answers = Assignment.objects.filter(item__project=project, state=Assignment.State.ANSWERED)
    return Counter(dict(answers.values_list("item__post").annotate(Count("id"))))


def _summary(reaches: list[Reach], answers: Counter[int]) -> dict[str, Any]:
    return {
        "count": len(reaches),
        **_figures(reaches, answers),
        "posts": [_described(each, answers) for each in reaches[:MOST_SHOWN]],
    }


def _figures(reaches: list[Reach], answers: Counter[int]) -> dict[str, int]:
    own = counts_of(Reach(each.post) for each in reaches)
    copies = [row for each in reaches for row in each.copies if row.table != Table.DOCUMENT]
    posts = {row.pk for each in reaches for row in each.rows if row.table == Table.POST}
    return {
        "own": own["removed"],
        "with_copies": counts_of(reaches)["removed"],
        "copies": len(copies),
        "answers": sum(answers[post] for post in posts),
    }


def _described(reach: Reach, answers: Counter[int]) -> dict[str, Any]:
    copies = sorted(
        (row for row in reach.copies if row.table != Table.DOCUMENT), key=lambda row: row.table != Table.POST
    )
    return {
        "key": str(reach.post.key),
        "is_common": reach.is_common,
        "row": reach.post.main.key,
        "examples": [row.key for row in copies[:COPIES_SHOWN]],
        **_figures([reach], answers),
    }
