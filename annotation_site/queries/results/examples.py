"""A project's labelled posts, as models take them."""

from dataclasses import replace

from django.db.models import QuerySet

from annotation_site.models import Item, Project
from annotation_site.queries.labelling.sample import parts_of_the_pool
from annotation_site.queries.pool.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.projects.plan import block_items, sample_items
from pssa_core.learning.examples import Example
from pssa_core.learning.training import Task
from pssa_core.pool import Pool

_ITEM_FIELDS = ("id", "labels", "block__number", "probability", "post__normalized")


def labelled(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.exclude(rare=None).order_by("id")


def examples(items: QuerySet[Item]) -> list[Example]:
    """Return an example for each of the items that is labelled."""
    context_fields = [f"post__{name}" for name in CONTEXT_FIELDS]
    rows = list(labelled(items).values(*_ITEM_FIELDS, *context_fields))
    found = contexts([tuple(row[field] for field in context_fields) for row in rows])
    return [
        Example(
            text=row["post__normalized"],
            labels=row["labels"],
            block=row["block__number"],
            probability=row["probability"],
            context=context,
            item_id=row["id"],
        )
        for row, context in zip(rows, found, strict=True)
    ]


def seed_examples(project: Project) -> list[Example]:
    """Return the examples that were labelled elsewhere, except those that the evaluation sample has too."""
    in_sample = sample_items(project).values("post__digest")
    seeds = project.seed_examples.filter(upload__complete=True).exclude(digest__in=in_sample)
    return [
        Example(text, labels) for text, labels in seeds.order_by("id").values_list("normalized", "labels")
    ]


def training_examples(project: Project) -> list[Example]:
    return seed_examples(project) + examples(block_items(project))


def training_task(project: Project, pool: Pool) -> Task:
    """Return the task of learning the project's rare class, without a look at its evaluation sample."""
    return Task(
        examples=training_examples(project),
        labels=project.label_set.rare,
        seed=project.seed,
        pool=pool,
        unseen=set(sample_items(project).values_list("post__normalized", flat=True)),
        analyzer=pool.analyzer,
    )


def sample_examples(project: Project) -> list[Example]:
    """Return the labelled sample. Each part of the pool counts by its size, however much is labelled."""
    found = []
    for part in parts_of_the_pool(project):
        own = examples(sample_items(project).filter(post__upload__first_block=part.first_block))
        found += [replace(example, probability=len(own) / part.posts) for example in own]
    return found
