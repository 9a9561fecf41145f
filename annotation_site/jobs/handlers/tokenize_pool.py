"""The job that has MeCab read new posts, so that no draw has to."""

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job
from pssa_core.errors import InputError


def run(job: Job) -> None:
    stored = stored_pool(job)
    stored.corpora.tokenize()
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"posts": len(stored.pool)})
        advance(project)


def fail(job: Job, error: InputError) -> None:
    """The draw tries again, and shows the manager the error if it comes again."""
    with locked(job.project_id) as project:
        lifecycle.fail(job, error)
        advance(project)
