from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from annotation_site.models import Post, Project, Upload
from annotation_site.queries.batches import in_batches
from annotation_site.queries.jobs import pending_imports
from pssa_core.text import normalize, storable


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


def search_pool(project: Project, words: str) -> QuerySet[Post]:
    words = storable(words).strip()[:200]
    posts = Post.objects.filter(upload__in=list(project.uploads.filter(complete=True))).order_by(
        "upload_id", "id"
    )
    return posts.filter(containing(words) | Q(source_id=words) | Q(domain=words)) if words else posts


def obstacle_to_undoing(upload: Upload) -> str | None:
    if pending_imports(upload.project).exists():
        return _("Wait until the import has finished.")
    if upload.project.items.filter(post__upload=upload).exists():
        return _(
            "Some of this file's posts have been drawn, so it cannot be taken back. "
            "Posts can still be removed by id."
        )
    return None
