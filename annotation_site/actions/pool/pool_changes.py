"""Keep what is made from the pool in step with it. The caller holds the project's lock."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction

from annotation_site.actions.results.job_requests import apply_to_new_posts
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project
from annotation_site.queries.projects.plan import needs_words
from annotation_site.storage import cache
from pssa_core.text import digest_of

EXAMPLE_LENGTH = 140  # of a dropped row in an import's report
_READ_THE_POOL = (
    Job.Kind.ANALYSE,
    Job.Kind.PREVIEW,
    Job.Kind.DRAW,
    Job.Kind.TRAIN,
    Job.Kind.APPLY,
    Job.Kind.ENCODE,
    Job.Kind.IMITATE,
)


def take_up_new_posts(project: Project) -> None:
    if not project.uploads.filter(kept__gt=0, scored=False).exists():
        return
    if needs_words(project):
        lifecycle.enqueue(project, Job.Kind.ANALYSE)
    apply_to_new_posts(project)


def restart_readers(project: Project) -> None:
    for job in project.jobs.filter(kind__in=_READ_THE_POOL, state=Job.State.RUNNING):
        lifecycle.restart(job)


def forget_analyses(upload_id: int) -> None:
    """Now, in case the worker dies; and after the commit, in case a reader was just writing one."""
    cache.forget(upload_id)
    transaction.on_commit(partial(cache.forget, upload_id))


def forget_vectors(project: Project, normalized_texts: Iterable[str]) -> None:
    project.encodings.filter(digest__in=list(map(digest_of, normalized_texts))).delete()


def forget_previews(project: Project) -> None:
    """They quote posts."""
    for job in project.jobs.filter(kind=Job.Kind.PREVIEW):
        lifecycle.remove(job)


def prune_import_examples(project: Project) -> None:
    """An import's report quotes only those dropped rows that are still there."""
    for upload in project.uploads.filter(job__state=Job.State.DONE).select_related("job"):
        result = upload.job.result or {}
        examples = result.get("examples") or {}
        lines = [each["line"] for own in examples.values() for each in own]
        rows = upload.dropped_rows.filter(line__in=lines).values_list("line", "text")
        left = [{"line": line, "text": text[:EXAMPLE_LENGTH]} for line, text in rows]
        pruned = {reason: [each for each in own if each in left] for reason, own in examples.items()}
        if pruned != examples:
            Job.objects.filter(pk=upload.job_id).update(result={**result, "examples": pruned})
