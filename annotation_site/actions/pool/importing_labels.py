"""Labels made elsewhere become seed examples or check items."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import transaction

from annotation_site.actions.crowd.checks import MOST_CHECKS
from annotation_site.actions.locking import locked
from annotation_site.jobs import lifecycle
from annotation_site.models import Check, DroppedRow, Job, Project, SeedExample, Upload
from annotation_site.models.sql import BATCH_SIZE
from annotation_site.queries.batches import in_lists
from annotation_site.queries.crowd.checks import kept_checks
from annotation_site.queries.pool.posts import erased_from
from pssa_core.erasure import Erased
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Row
from pssa_core.readers.labelled import labels_of
from pssa_core.text import DropReason, digest_of, normalize

MOST_SEEDS = 100_000


class Labelled(NamedTuple):
    source_id: str
    text: str
    normalized: str
    labels: list[str]


def import_labels(job: Job, rows: Iterator[Row]) -> dict[str, Any]:
    project = job.project
    upload = job.upload
    if upload.use == Upload.Use.CHECKS:
        upload.checks.all().delete()  # An attempt that was cut off may have left some.
        known = set(map(normalize, kept_checks(project).values_list("text", flat=True)))
        limit = MOST_CHECKS
    else:
        known = set(project.seed_examples.values_list("normalized", flat=True))
        limit = MOST_SEEDS
    erased = erased_from(project)
    fresh = []
    dropped = Counter[str]()
    for batch in in_lists(rows, BATCH_SIZE):
        duplicates = []
        for row in batch:
            post = row.post
            each = Labelled(post.id, post.text, normalize(post.text), _checked_labels(project, row))
            if reason := _reason_to_drop(each, erased, known):
                dropped[reason] += 1
            else:
                known.add(each.normalized)
                fresh.append(each)
            if reason == DropReason.DUPLICATE:
                duplicates.append(_duplicate_row(upload, post.line, each))
        if len(known) > limit:
            raise InputError(
                gettext_noop("A project takes %(limit)s labelled posts of this kind at most."), limit=limit
            )
        with transaction.atomic():
            lifecycle.report(job)
            DroppedRow.objects.bulk_create(duplicates)
    for some in in_lists(fresh, BATCH_SIZE):
        with locked(project.pk):
            lifecycle.report(job)
            store_labelled(upload, some)
    return {"rows": len(fresh) + dropped.total(), "kept": len(fresh), "dropped": dropped, "examples": {}}


def store_labelled(upload: Upload, posts: list[Labelled]) -> None:
    common = {"project_id": upload.project_id, "upload": upload}
    if upload.use == Upload.Use.CHECKS:
        Check.objects.bulk_create(
            Check(**common, source_id=each.source_id, text=each.text, labels=each.labels) for each in posts
        )
        return
    SeedExample.objects.bulk_create(
        SeedExample(
            **common,
            source_id=each.source_id,
            normalized=each.normalized,
            digest=digest_of(each.normalized),
            labels=each.labels,
        )
        for each in posts
    )


def _reason_to_drop(post: Labelled, erased: Erased, known: set[str]) -> DropReason | None:
    faults = {
        DropReason.REMOVED: erased.covers(post.source_id, post.normalized),
        DropReason.EMPTY: not post.normalized,
        DropReason.UNLABELLED: not post.labels,
        DropReason.DUPLICATE: post.normalized in known,
    }
    return next((reason for reason, applies in faults.items() if applies), None)


def _duplicate_row(upload: Upload, line: int, post: Labelled) -> DroppedRow:
    return DroppedRow(
        upload=upload,
        line=line,
        reason=DropReason.DUPLICATE,
        source_id=post.source_id,
        text=post.text,
        digest=digest_of(post.normalized),
        labels=post.labels,
    )


def _checked_labels(project: Project, row: Row) -> list[str]:
    labels = labels_of(row)
    if labels and not project.label_set.allows(labels):
        raise InputError(
            gettext_noop(
                "Line %(line)s has the labels “%(labels)s”, which are not an answer in this project. "
                "It has: %(names)s."
            ),
            line=row.post.line,
            labels=",".join(labels)[:200],
            names=", ".join(project.label_set.names),
        )
    return project.label_set.ordered(labels)
