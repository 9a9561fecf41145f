"""Labels made elsewhere become seed examples or check items."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from annotation_site.actions import jobs
from annotation_site.actions.checks import MOST_CHECKS
from annotation_site.actions.locking import locked
from annotation_site.models import Check, Job, Project, SeedExample, Upload
from annotation_site.models.sql import BATCH_SIZE
from annotation_site.queries.checks import kept_checks
from pssa_core.errors import InputError, gettext_noop
from pssa_core.readers import Row
from pssa_core.readers.labelled import labels_of
from pssa_core.text import DropReason, digest_of, normalize

MOST_SEEDS = 100_000


def import_labels(job: Job, rows: Iterator[Row]) -> dict[str, Any]:
    project, upload, as_checks = job.project, job.upload, job.upload.use == Upload.Use.CHECKS
    if as_checks:
        upload.checks.all().delete()  # of an attempt that was cut off
        known = set(map(normalize, kept_checks(project).values_list("text", flat=True)))
    else:
        known = set(project.seed_examples.values_list("normalized", flat=True))
    removed = set(project.removed_ids.values_list("source_id", flat=True))
    fresh, dropped, limit = [], Counter[str](), MOST_CHECKS if as_checks else MOST_SEEDS
    for row in rows:
        normalized, labels = normalize(row.post.text), _checked_labels(project, row)
        faults = {
            DropReason.REMOVED: row.post.id in removed,
            DropReason.EMPTY: not normalized,
            DropReason.UNLABELLED: not labels,
            DropReason.DUPLICATE: normalized in known,
        }
        if reason := next((reason for reason, applies in faults.items() if applies), None):
            dropped[reason] += 1
            continue
        known.add(normalized)
        fresh.append((row.post, normalized, labels))
        if len(known) > limit:
            raise InputError(
                gettext_noop("A project takes %(limit)s labelled posts of this kind at most."), limit=limit
            )
    common, left = {"project": project, "upload": upload}, iter(fresh)
    while batch := list(islice(left, BATCH_SIZE)):
        with locked(project.pk):
            jobs.report(job)
            if as_checks:
                Check.objects.bulk_create(
                    Check(**common, source_id=post.id, text=post.text, labels=labels)
                    for post, _, labels in batch
                )
            else:
                SeedExample.objects.bulk_create(
                    SeedExample(
                        **common, source_id=post.id, normalized=text, digest=digest_of(text), labels=labels
                    )
                    for post, text, labels in batch
                )
    return {"rows": len(fresh) + dropped.total(), "kept": len(fresh), "dropped": dropped, "examples": {}}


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
