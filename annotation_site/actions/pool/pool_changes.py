"""Keep what is made from the pool in step with it. The caller holds the project's lock."""

import uuid
from collections.abc import Iterable

from annotation_site.actions.results.job_requests import apply_to_new_posts
from annotation_site.jobs import lifecycle
from annotation_site.jobs.kinds import PoolUse, kinds_with
from annotation_site.models import Job, Project, Upload
from annotation_site.queries.projects.plan import needs_words, undrawn_stages
from pssa_core.text import digest_of

EXAMPLE_LENGTH = 140  # of a dropped row in an import's report


def take_up_new_posts(project: Project) -> None:
    if not project.uploads.filter(kept__gt=0, scored=False).exists():
        return
    if needs_words(project, undrawn_stages(project)):
        lifecycle.enqueue(project, Job.Kind.TOKENIZE)
    apply_to_new_posts(project)


def restart_readers(project: Project) -> None:
    for job in project.jobs.filter(kind__in=kinds_with(PoolUse.READS), state=Job.State.RUNNING):
        lifecycle.restart(job)


def outdate_cache(upload_id: int) -> None:
    """Call this in the transaction that changes an upload's posts. See storage/cache.py."""
    Upload.objects.filter(pk=upload_id).update(cache_key=uuid.uuid4())


def forget_vectors(project: Project, normalized_texts: Iterable[str]) -> None:
    project.encodings.filter(digest__in=list(map(digest_of, normalized_texts))).delete()


def forget_previews(project: Project) -> None:
    """Delete the previews of the plan, which quote posts."""
    for job in project.jobs.filter(kind=Job.Kind.PREVIEW):
        lifecycle.remove(job)


def prune_import_examples(project: Project) -> None:
    """Leave in each import's report only those dropped rows that are still there."""
    for upload in project.uploads.filter(job__state=Job.State.DONE).select_related("job"):
        result = upload.job.result or {}
        by_reason = result.get("examples") or {}
        lines = [example["line"] for examples in by_reason.values() for example in examples]
        rows = upload.dropped_rows.filter(line__in=lines).values_list("line", "text")
        left = [{"line": line, "text": text[:EXAMPLE_LENGTH]} for line, text in rows]
        pruned = {
            reason: [each for each in examples if each in left] for reason, examples in by_reason.items()
        }
        if pruned != by_reason:
            Job.objects.filter(pk=upload.job_id).update(result={**result, "examples": pruned})
