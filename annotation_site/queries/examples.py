"""A project's labelled posts, as models take them."""

from django.db.models import QuerySet

from annotation_site.models import Item, Project
from annotation_site.queries.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.plan import block_items, sample_items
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
    tested = set(sample_items(project).values_list("post__normalized", flat=True))
    known = examples(block_items(project))
    return seed_examples(project) | {
        pk: example for pk, example in known.items() if example.text not in tested
    }
