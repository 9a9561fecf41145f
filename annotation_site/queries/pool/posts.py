"""The size of a project's pool, and the ways to read and search its posts."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.db.models.expressions import Combinable

from annotation_site.models import Post, Project, sql
from annotation_site.queries.batches import in_batches
from annotation_site.queries.pool.search import containing, domain_of
from pssa_core.erasure import Erased
from pssa_core.text import storable

_LONGEST_SEARCH = 200  # characters


def pool_size(project: Project) -> int:
    return project.uploads.aggregate(total=Sum("kept"))["total"] or 0


def posts_left(project: Project) -> int:
    """Return the number of posts that a block can still draw."""
    drawn = project.items.count()
    labelled_elsewhere = seeded_posts(project).filter(item=None).count()
    return pool_size(project) - drawn - labelled_elsewhere


def seeded_posts(project: Project) -> QuerySet[Post]:
    """Return the posts whose labels were made elsewhere. Nobody pays for those labels twice."""
    seeds = project.seed_examples.filter(upload__complete=True)
    if not seeds.exists():
        return Post.objects.none()
    return project.posts.filter(upload__complete=True, digest__in=seeds.values("digest"))


def pool_posts(project: Project, *fields: str | Combinable) -> Iterator[list[tuple[Any, ...]]]:
    """Yield lists of tuples of the id and these fields, in the order of upload."""
    for upload in project.uploads.filter(complete=True).order_by("id"):
        yield from in_batches(upload.posts.all(), *fields)


def search_pool(project: Project, words: str) -> QuerySet[Any]:
    """Return the posts that hold the words, or have them as their id or domain. Each has `own_domain`."""
    words = storable(words).strip()[:_LONGEST_SEARCH]
    uploads = list(project.uploads.filter(complete=True))
    posts = Post.objects.filter(upload__in=uploads).annotate(own_domain=domain_of(project))
    if words:
        posts = posts.filter(containing(words) | Q(source_id=words) | Q(own_domain=words))
    return posts.order_by("upload_id", "id")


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
    """Return the marks that keep the project's erased posts out of an import."""
    batches = in_batches(project.erasure_marks.all(), "mark")
    return Erased(mark for batch in batches for _pk, mark in batch)
