"""What people have decided about posts, which no model overrides."""

from typing import Any

from django.db.models import Case, Q, QuerySet, Value, When

from annotation_site.models import Item, Project
from annotation_site.models.learning import Source
from pssa_core.table_labelling import Verdict

PEOPLES_SCORE = 1.0
IS_RULED = Q(state=Item.State.RULED) | Q(excluded=True)


def decided_items(project: Project) -> QuerySet[Any]:
    """Those that have labels, or that a ruling has left out. Each has its `source`."""
    source = Case(When(IS_RULED, then=Value(Source.RULING)), default=Value(Source.PERSON))
    return project.items.filter(Q(rare__isnull=False) | Q(excluded=True)).annotate(source=source)


def peoples_labels(project: Project) -> dict[str, Verdict]:
    """By normalised text. As from a model, only an opinion has labels.

    A text that was labelled differently in different places, such as a sentence in two documents, has none.
    """
    verdicts: dict[str, Verdict] = {}
    mixed = set()
    for text, labels, source in decided_items(project).values_list("post__normalized", "labels", "source"):
        verdict = _verdict(project, labels, source)
        if verdicts.setdefault(text, verdict).labels != verdict.labels:
            mixed.add(text)
    seeds = project.seed_examples.filter(upload__complete=True).values_list("normalized", "labels")
    imported = {text: _verdict(project, labels, Source.IMPORTED.value) for text, labels in seeds}
    return imported | {text: verdict for text, verdict in verdicts.items() if text not in mixed}


def _verdict(project: Project, labels: list[str], source: str) -> Verdict:
    if not labels:
        return Verdict(None, [], None, source)
    if project.label_set.is_rare(labels):
        return Verdict(True, labels, PEOPLES_SCORE, source)
    return Verdict(False, [], 1 - PEOPLES_SCORE, source)
