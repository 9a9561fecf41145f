"""A project's labelled posts, as models take them."""

from dataclasses import replace

from django.db.models import QuerySet

from annotation_site.models import Item, Project
from annotation_site.queries.labelling.sample import parts_of_the_pool
from annotation_site.queries.pool.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.projects.plan import block_items, sample_items
from pssa_core.learning.examples import Example


def labelled(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.exclude(rare=None).order_by("id")


def examples(items: QuerySet[Item]) -> dict[int, Example]:
    """By item id."""
    fields = ("id", "labels", "block__number", "probability", *(f"post__{name}" for name in CONTEXT_FIELDS))
    rows = list(labelled(items).values_list(*fields))
    return {
        pk: Example(text, labels, block or 0, chance, context)
        for (pk, labels, block, chance, text, *_), context in zip(
            rows, contexts([row[4:] for row in rows]), strict=True
        )
    }


def seed_examples(project: Project) -> dict[int, Example]:
    """By the negative of their id, which no item has. None is also in the evaluation sample."""
    rows = project.seed_examples.filter(upload__complete=True).exclude(
        digest__in=sample_items(project).values("post__digest")
    )
    return {
        -pk: Example(text, labels)
        for pk, text, labels in rows.order_by("id").values_list("id", "normalized", "labels")
    }


def training_examples(project: Project) -> dict[int, Example]:
    return seed_examples(project) | examples(block_items(project))


def sample_examples(project: Project) -> dict[int, Example]:
    """By item id. Each part of the pool counts by its size, however much of its sample is labelled."""
    found: dict[int, Example] = {}
    for part in parts_of_the_pool(project):
        own = examples(sample_items(project).filter(post__upload__first_block=part.first_block))
        found |= {pk: replace(example, probability=len(own) / part.posts) for pk, example in own.items()}
    return found


def sample_texts(project: Project) -> set[str]:
    """Labelled or not."""
    return set(sample_items(project).values_list("post__normalized", flat=True))
