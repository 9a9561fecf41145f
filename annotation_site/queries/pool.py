from collections.abc import Iterator
from typing import Any

from django.db.models import Q, Sum

from annotation_site.models import Project, Upload
from annotation_site.queries.batches import in_batches
from pssa_core.text import normalize


def pool_size(project: Project) -> int:
    return project.uploads.aggregate(total=Sum("kept"))["total"] or 0


def posts_left(project: Project) -> int:
    return pool_size(project) - project.items.count()


def pool_posts(project: Project, *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """Batches of the id and these fields, in the order of upload."""
    for upload in project.uploads.filter(complete=True).order_by("id"):
        yield from in_batches(upload.posts.all(), *fields)


def containing(words: str, path: str = "") -> Q:
    """Posts that hold all of the words, whatever their width or case."""
    return Q(*((f"{path}normalized__contains", normalize(word)) for word in words.split()))


def latest_upload(project: Project) -> Upload | None:
    return project.uploads.select_related("job").order_by("id").last()


def removable_upload(project: Project) -> Upload | None:
    """Only the latest: the duplicates dropped from later files would go with an earlier one."""
    latest = latest_upload(project)
    return latest if latest and project.state == Project.State.DRAFT and not latest.job.pending else None
