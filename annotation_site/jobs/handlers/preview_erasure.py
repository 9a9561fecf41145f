"""The job that finds what an erasure would take. Its result names rows, and holds none of their text."""

from collections import Counter
from functools import partial
from typing import Any

from django.db.models import Count, Q

from annotation_site.actions.locking import locked
from annotation_site.actions.pool.erasing import counts_of
from annotation_site.jobs import lifecycle
from annotation_site.models import Assignment, Job, Project
from annotation_site.queries.pool.copies import Reach, find_copies
from annotation_site.queries.pool.named_posts import in_upload, name_posts
from annotation_site.queries.pool.texts import Table

MOST_SHOWN = 200  # of the posts that go, and of those to choose among
COPIES_SHOWN = 3


def run(job: Job) -> None:
    project = job.project
    given = job.parameters
    is_one_post = "key" in given
    where = in_upload(given["upload"]) & Q(upload__complete=True)
    naming = name_posts(project, given["ids"], where, split=not is_one_post)
    if is_one_post:
        naming.posts = [post for post in naming.posts if post.key == given["key"]]
    reaches = find_copies(project, naming.posts, partial(lifecycle.report_progress, job))
    sure = [each for each in reaches if is_one_post or not each.post.shares_its_id]
    doubtful = [each for each in reaches if not is_one_post and each.post.shares_its_id]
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
