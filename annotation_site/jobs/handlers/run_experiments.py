"""The job that runs the paper's experiments on a project's labels."""

import io
from functools import partial

from django.utils import translation

from annotation_site.analyzer import site_analyzer
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
from annotation_site.queries.projects.plan import block_items, entries_of, latest_dictionary
from annotation_site.queries.results.examples import examples, sample_examples
from annotation_site.storage.vectors import site_vectors


def run(job: Job) -> None:
    # They take a second and 100 MB to import, and most workers never need them.
    from annotation_site.queries.results.experiment_report import experiment_report
    from pssa_core.experiments.study import Study

    project = job.project
    known = examples(block_items(project))
    sample = sample_examples(project)
    domains: dict[int | None, str] = dict(project.items.values_list("id", "domain"))
    study = Study(
        known,
        [domains[example.item_id] for example in known],
        project.label_set.rare,
        entries_of(latest_dictionary(project)),
        sample=sample,
        analyzer=site_analyzer(),
        first_seed=project.seed,
        encoder=site_vectors(job) if job.parameters.get("encoder") else None,
        cues=project.cues,
    )
    results = study.run(partial(lifecycle.report_progress, job))
    with translation.override(job.parameters["language"]):
        report = experiment_report(project.name, results)
    lifecycle.finish_with_file(
        job, {"name": f"pssa-{project.pk}-experiments.html"}, io.BytesIO(report.encode())
    )
