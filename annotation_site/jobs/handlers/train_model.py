"""The job that trains a model on a project's labels, and tests it."""

from dataclasses import asdict, replace
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from annotation_site.jobs import lifecycle
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job, Project
from annotation_site.queries.results.examples import sample_examples, sample_texts, training_examples
from annotation_site.storage.vectors import site_vectors
from pssa_core.learning.evaluation import evaluate
from pssa_core.learning.examples import Example
from pssa_core.learning.forms import Form, Kind
from pssa_core.learning.model import Model, train_model
from pssa_core.learning.training import Task
from pssa_core.pool import Pool


def learned_filter(project: Project, pool: Pool) -> Model | None:
    task = _task(project, pool, training_examples(project))
    return train_model(task) if task.can_be_learned() else None


def run(job: Job) -> None:
    project, wanted = job.project, job.trained_model
    known, sample = training_examples(project), sample_examples(project)
    pool = stored_pool(job, with_words=wanted.kind != Kind.PAPER).pool
    task = _task(project, pool, known).for_a_fair_test()
    task = replace(task, carry=wanted.carry, encoder=site_vectors(job) if wanted.kind == Kind.BERT else None)
    train = partial(train_model, kind=Kind(wanted.kind), form=Form(wanted.form))
    model = train(task)
    evaluation = evaluate(
        model,
        task,
        list(sample.values()),
        train,
        report=lambda done: lifecycle.report(job, progress=0.9 * done),
    )
    result: dict[str, Any] = {
        "name": f"pssa-{project.pk}-{wanted.kind}-{wanted.pk}.npz",
        "record": model.record,
        "evaluation": evaluation and asdict(evaluation),
        "left_out": len(known) - len(task.examples),
    }
    if evaluation:
        learned = set(map(id, task.examples))
        tested = list(sample) or [item for item, example in known.items() if id(example) in learned]
        for mistake in result["evaluation"]["mistakes"]:
            mistake["item"] = tested[mistake.pop("example")]
    with TemporaryFile() as file:
        model.save(file)
        lifecycle.finish_with_file(job, result, file)


def _task(project: Project, pool: Pool, known: dict[int, Example]) -> Task:
    labels, unseen = project.label_set.rare, sample_texts(project)
    return Task(list(known.values()), labels, project.seed, pool, unseen, pool.analyzer)
