"""Fill the new fields, and mark the disputes that were missed. No label and no answer changes."""

from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import migrations
from django.db.models import Min

from pssa_core.domains import KeywordDomains

_IDS_AT_ONCE = 900


def fill(apps: Any, schema_editor: Any) -> None:
    apps.get_model("annotation_site", "Check").objects.filter(retired=True).update(state="retired")
    for project in apps.get_model("annotation_site", "Project").objects.all():
        _date_uploads(project)
        _mark_disputes(project, apps.get_model("annotation_site", "Assignment"))
        _renew_domains(project)


def _date_uploads(project: Any) -> None:
    """A job that is done was last heard from as it ended."""
    blocks = list(project.blocks.order_by("number").values_list("number", "drawn_at"))
    applied = project.jobs.filter(kind="apply", state="done").order_by("id").last()
    for upload in project.uploads.filter(complete=True).select_related("job"):
        imported_at = upload.job.heard_at
        if upload.sampled and blocks:
            later = [number for number, drawn_at in blocks if drawn_at >= imported_at]
            used_in = project.items.filter(post__upload=upload).aggregate(first=Min("block__number"))["first"]
            upload.first_block = min([*later, used_in or blocks[-1][0]])
        upload.scored = bool(applied and applied.heard_at >= imported_at)
        upload.save(update_fields=["first_block", "scored"])


def _mark_disputes(project: Any, assignment: Any) -> None:
    rare_labels = {label["name"] for label in project.labels if label.get("rare")}
    answers = assignment.objects.filter(
        item__project=project, item__state="settled", item__disputed=False, counted=True
    )
    rows = answers.order_by("item").values_list("item", "item__votes", "item__rare", "item__labels", "labels")
    disputed = []
    for (item, votes, rare, labels), own in groupby(rows, itemgetter(0, 1, 2, 3)):
        given = [row[4] for row in own]
        side = [answer for answer in given if rare_labels.isdisjoint(answer) != rare]
        is_split = any(
            2 * count == len(side) for count in Counter(name for answer in side for name in answer).values()
        )
        if len(given) < votes or is_split or set(labels) not in map(set, side):
            disputed.append(item)
    _update(project, disputed, disputed=True)


def _renew_domains(project: Any) -> None:
    """Items kept the domain of the settings that they were drawn under."""
    keywords = KeywordDomains({domain["name"]: domain["keywords"] for domain in project.domain_keywords})
    changed: dict[str, list[int]] = {}
    for item, stored, column, text in project.items.values_list(
        "id", "domain", "post__domain", "post__normalized"
    ):
        domain = {"column": column, "keywords": keywords.domain(text), "none": ""}[project.domains_by]
        if domain != stored:
            changed.setdefault(domain, []).append(item)
    for domain, items in changed.items():
        _update(project, items, domain=domain)


def _update(project: Any, items: list[int], **values: object) -> None:
    for start in range(0, len(items), _IDS_AT_ONCE):
        project.items.filter(pk__in=items[start : start + _IDS_AT_ONCE]).update(**values)


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0007_true_figures")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
