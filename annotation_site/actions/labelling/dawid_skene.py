"""Consensus by Dawid-Skene, which weighs each annotator by how reliable they prove to be."""

from collections import Counter, defaultdict

from annotation_site.models import Assignment, Item, Project, sql
from pssa_core.crowd.aggregation import aggregate

SURE = 0.8


def reestimate(project: Project) -> None:
    """Relabel the settled items, if any has changed. The caller holds the project's lock."""
    settled = project.items.filter(state=Item.State.SETTLED)
    if project.consensus != Project.Consensus.DAWID_SKENE or not settled.filter(confidence=None).exists():
        return
    counted = Assignment.objects.filter(item__project=project, counted=True).order_by("id")
    rows = counted.values_list("item_id", "annotator_id", "labels")
    answers = [(item, person, tuple(labels)) for item, person, labels in rows]
    estimates = aggregate(answers, "dawid-skene")
    given = Counter(item for item, _, _ in answers)
    backers = Counter(item for item, _, labels in answers if labels == estimates[item][0])
    alike = defaultdict(list)
    for item, votes, labels_now, confidence_now in settled.values_list("id", "votes", "labels", "confidence"):
        labels, chance = estimates[item]
        confidence = round(chance, 2)
        if (labels, confidence) != (tuple(labels_now), confidence_now):
            is_thin = given[item] < votes or 2 * backers[item] <= given[item]
            alike[labels, confidence, confidence < SURE or is_thin].append(item)
    for (labels, confidence, disputed), items in alike.items():
        rare = project.label_set.is_rare(labels)
        for start in range(0, len(items), sql.BATCH_SIZE):
            some = items[start : start + sql.BATCH_SIZE]
            sql.update(Item, some, labels=labels, rare=rare, confidence=confidence, disputed=disputed)
