"""The job that teaches BERT a stage's dictionary, and scores the pool with it."""

import io

from django.conf import settings

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job
from annotation_site.queries.projects.plan import entries_of
from pssa_core.bert.stage import imitate
from pssa_core.errors import InputError, gettext_noop


def run(job: Job) -> None:
    project = job.project
    stage = project.stages.filter(pk=job.parameters["stage"]).first()
    if stage is None:
        raise InputError(gettext_noop("The stage has been deleted."))
    stored = stored_pool(job, with_words=False)
    entries = entries_of(stage.dictionary)
    progress = lifecycle.Progress(job)
    imitation = imitate(
        stored.pool, stage.as_plan(), entries, settings.ENCODER, project.seed, progress.report
    )
    differences = {
        side: stored.post_ids[positions].tolist()
        for side, positions in imitation.report["differences"].items()
    }
    result = {**imitation.report, "differences": differences, "name": "scores.npz"}
    file = io.BytesIO()
    imitation.scores.save(file)
    with locked(project.pk) as project:
        lifecycle.finish_with_file(job, result, file)
        advance(project)
