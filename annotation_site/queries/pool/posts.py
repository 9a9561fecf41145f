from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.db.models.expressions import Combinable

from annotation_site.models import Post, Project, sql
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool.search import containing, domain_of
from pssa_core.erasure import Erased
from pssa_core.text import storable


def pool_size(project: Project) -> int:
    return project.uploads.aggregate(total=Sum("kept"))["total"] or 0


def posts_left(project: Project) -> int:
    """The posts that a block can still draw."""
    return pool_size(project) - project.items.count() - seeded_posts(project).filter(item=None).count()


def seeded_posts(project: Project) -> QuerySet[Post]:
    """The posts whose labels were made elsewhere. Nobody pays for those labels twice."""
    seeds = project.seed_examples.filter(upload__complete=True)
    if not seeds.exists():
        return Post.objects.none()
    return project.posts.filter(upload__complete=True, digest__in=seeds.values("digest"))


def pool_posts(project: Project, *fields: str | Combinable) -> Iterator[list[tuple[Any, ...]]]:
    """Batches of the id and these fields, in the order of upload."""
    for upload in project.uploads.filter(complete=True).order_by("id"):
        yield from in_batches(upload.posts.all(), *fields)


def search_pool(project: Project, words: str) -> QuerySet[Any]:
    """Each post has its `own_domain`."""
    words = storable(words).strip()[:200]
    posts = Post.objects.filter(upload__in=list(project.uploads.filter(complete=True)))
    found = posts.annotate(own_domain=domain_of(project)).order_by("upload_id", "id")
    return found.filter(containing(words) | Q(source_id=words) | Q(own_domain=words)) if words else found


def pooled_digests(project_id: int, digests: Iterable[int]) -> set[int]:
    """Return those of the digests that a post of the project has."""
    values = ",".join(f"({digest})" for digest in digests)
    if not values:
        return set()
    # With IN, a database that has not yet counted the new rows would read them all for each batch.
    known = f"""SELECT column1 FROM (VALUES {values}) AS batch
        WHERE (SELECT 1 FROM annotation_site_post WHERE project_id = %s AND digest = column1) = 1"""
    return {digest for (digest,) in sql.run(known, project_id)}


def erased_from(project: Project) -> Erased:
    return Erased(project.erasure_marks.values_list("mark", flat=True).iterator())
