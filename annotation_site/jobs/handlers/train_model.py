"""The job that trains a model on a project's labels, and tests it."""

from dataclasses import asdict, replace
from tempfile import TemporaryFile
from typing import Any

from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job, Project
from annotation_site.queries.results.examples import sample_examples, sample_texts, training_examples
from annotation_site.storage.vectors import site_vectors
from pssa_core.learning.evaluation import Evaluation
from pssa_core.learning.examples import Example
from pssa_core.learning.kinds import Form, Kind
from pssa_core.learning.model import Model, train_model
from pssa_core.learning.train_and_test import train_and_test
from pssa_core.learning.training import Task
from pssa_core.pool import Pool

_PROGRESS_WHEN_TESTED = 0.9  # Saving is still to come.


def learned_filter(project: Project, pool: Pool) -> Model | None:
    task = _task(project, pool, training_examples(project))
    return train_model(task) if task.can_be_learned() else None


def run(job: Job) -> None:
    project = job.project
    wanted = job.trained_model
    kind = Kind(wanted.kind)
    known = training_examples(project)
    sample = sample_examples(project)
    pool = stored_pool(job, with_words=kind.classifier.READS_POOL).pool
    encoder = site_vectors(job) if kind == Kind.BERT else None
    task = replace(_task(project, pool, known), form=Form(wanted.form), carry=wanted.carry, encoder=encoder)

    def report(done: float) -> None:
        lifecycle.report(job, progress=_PROGRESS_WHEN_TESTED * done)

    outcome = train_and_test(task, list(sample.values()), kind, report=report)
    result: dict[str, object] = {
        "name": f"pssa-{project.pk}-{kind}-{wanted.pk}.npz",
        "record": outcome.model.record,
        "evaluation": outcome.evaluation and _described(outcome.evaluation, list(sample or known)),
        "left_out": outcome.left_out,
    }
    with TemporaryFile() as file:
        outcome.model.save(file)
        lifecycle.finish_with_file(job, result, file)


def _task(project: Project, pool: Pool, known: dict[int, Example]) -> Task:
    return Task(
        examples=list(known.values()),
        labels=project.label_set.rare,
        seed=project.seed,
        pool=pool,
        unseen=sample_texts(project),
        analyzer=pool.analyzer,
    )


def _described(evaluation: Evaluation, tested_ids: list[int]) -> dict[str, Any]:
    """Return the evaluation as JSON, in which each mistake names its item."""
    described = asdict(evaluation)
    for mistake in described["mistakes"]:
        mistake["item"] = tested_ids[mistake.pop("example")]
    return described
