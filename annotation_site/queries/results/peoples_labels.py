"""The labels that people have given to posts, which no model overrides."""

from typing import Any

from django.db.models import Case, Q, QuerySet, Value, When

from annotation_site.models import Item, Project
from annotation_site.models.learning import Source
from pssa_core.table_labelling import Verdict

PEOPLES_SCORE = 1.0  # An opinion that people found is as sure as a model can be.
IS_RULED = Q(state=Item.State.RULED) | Q(excluded=True)


def decided_items(project: Project) -> QuerySet[Any]:
    """Return the items that have labels, or that a ruling has left out. Each has its `source`."""
    source = Case(When(IS_RULED, then=Value(Source.RULING)), default=Value(Source.PERSON))
    return project.items.filter(Q(rare__isnull=False) | Q(excluded=True)).annotate(source=source)


def peoples_labels(project: Project) -> dict[str, Verdict]:
    """Return the columns that stand in for a model's, by normalised text. Items win over imported labels."""
    from_items = _from_items(project)
    seeds = project.seed_examples.filter(upload__complete=True).values_list("normalized", "labels")
    imported = {text: _columns(project, labels, Source.IMPORTED.value) for text, labels in seeds}
    return imported | from_items


def _from_items(project: Project) -> dict[str, Verdict]:
    """Leave out a text with different labels in different places, such as a sentence in two documents."""
    by_text: dict[str, Verdict] = {}
    mixed = set()
    for text, labels, source in decided_items(project).values_list("post__normalized", "labels", "source"):
        columns = _columns(project, labels, source)
        first = by_text.setdefault(text, columns)
        if columns.labels != first.labels:
            mixed.add(text)
    return {text: columns for text, columns in by_text.items() if text not in mixed}


def _columns(project: Project, labels: list[str], source: str) -> Verdict:
    """As from a model, only an opinion has labels."""
    if not labels:
        return Verdict(positive=None, labels=[], score=None, source=source)
    if project.label_set.is_rare(labels):
        return Verdict(positive=True, labels=labels, score=PEOPLES_SCORE, source=source)
    return Verdict(positive=False, labels=[], score=1 - PEOPLES_SCORE, source=source)
