"""The job that gives every post of the pool its BERT vector."""

from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job
from annotation_site.storage.vectors import site_vectors
from pssa_core.bert.vectors import SAVED_AT_ONCE


def run(job: Job) -> None:
    pool = stored_pool(job, with_words=False).pool
    vectors = site_vectors(job)
    progress = lifecycle.Progress(job)
    done = 0
    for corpus in pool.corpora:
        for start in range(0, len(corpus), SAVED_AT_ONCE):
            done += len(vectors.vectors(corpus[start : start + SAVED_AT_ONCE]))
            progress.report(done / len(pool))
    if seeds := list(job.project.seed_examples.values_list("normalized", flat=True)):
        vectors.vectors(seeds)
    lifecycle.finish(job, {"posts": done})
