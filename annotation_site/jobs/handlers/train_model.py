"""The job that trains a model on a project's labels, and tests it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from tempfile import TemporaryFile
from typing import Any

from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job
from annotation_site.queries.results.examples import sample_examples, training_task
from annotation_site.storage.vectors import site_vectors
from pssa_core.learning.evaluation import Evaluation
from pssa_core.learning.examples import Example
from pssa_core.learning.kinds import Form, Kind
from pssa_core.learning.train_and_test import train_and_test

_PROGRESS_WHEN_TESTED = 0.9  # Saving is still to come.


def run(job: Job) -> None:
    project = job.project
    wanted = job.trained_model
    kind = Kind(wanted.kind)
    sample = sample_examples(project)
    pool = stored_pool(job, with_words=kind.classifier.READS_POOL).pool
    encoder = site_vectors(job) if kind == Kind.BERT else None
    task = replace(training_task(project, pool), form=Form(wanted.form), carry=wanted.carry, encoder=encoder)

    def report(done: float) -> None:
        lifecycle.report(job, progress=_PROGRESS_WHEN_TESTED * done)

    outcome = train_and_test(task, sample, kind, report=report)
    result: dict[str, object] = {
        "name": f"pssa-{project.pk}-{kind}-{wanted.pk}.npz",
        "record": outcome.model.record,
        "evaluation": outcome.evaluation and _described(outcome.evaluation, sample or task.examples),
        "left_out": outcome.left_out,
    }
    with TemporaryFile() as file:
        outcome.model.save(file)
        lifecycle.finish_with_file(job, result, file)


def _described(evaluation: Evaluation, tested: Sequence[Example]) -> dict[str, Any]:
    """Return the evaluation as JSON, in which each mistake names its item. A seed example has none."""
    described = asdict(evaluation)
    for mistake in described["mistakes"]:
        mistake["item"] = tested[mistake.pop("example")].item_id
    return described
