"""A project's labelled posts, as models take them."""

from django.db.models import QuerySet

from annotation_site.models import Item
from pssa_core.learning.examples import Example


def labelled(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.exclude(rare=None).order_by("id")


def examples(items: QuerySet[Item]) -> dict[int, Example]:
    """By item id."""
    rows = labelled(items).values_list("id", "post__normalized", "labels", "block__number", "probability")
    return {pk: Example(text, labels, block or 0, chance) for pk, text, labels, block, chance in rows}
