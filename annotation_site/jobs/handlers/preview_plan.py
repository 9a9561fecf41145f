"""The job that shows what a project's plan and its prefilters would do."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import prefetch_related_objects

from annotation_site.actions.locking import locked
from annotation_site.jobs import lifecycle
from annotation_site.jobs.situation import situation_of
from annotation_site.jobs.stored_pool import stored_pool
from annotation_site.models import Job
from annotation_site.queries.projects.plan import latest_dictionary, needs_words, plan_of
from annotation_site.queries.projects.preview import fingerprint
from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.examples import having
from pssa_core.plans.base import Plan
from pssa_core.plans.situation import Situation
from pssa_core.prefilters.stage import StageFilter
from pssa_core.preview import SAMPLE_SIZE, sample_report, shortfalls_to_come, verdicts


def run(job: Job) -> None:
    project = job.project
    # Every step must see the same stages, though the manager may edit them meanwhile.
    prefetch_related_objects([project], "stages")
    made_from = fingerprint(project)
    stored = stored_pool(job, with_words=needs_words(project, project.stages.all()))
    if not stored.pool:
        raise InputError(gettext_noop("There are no posts to draw from. Upload posts first."))
    plan = plan_of(project)
    situation = situation_of(job, stored, latest_dictionary(project))
    prefilters = plan.prefilters(situation)
    result = {
        "fingerprint": made_from,
        "pool": len(stored.pool),
        "filters": _prefilter_reports(prefilters, situation, project.seed),
        **_entry_verdicts(prefilters, situation, project.label_set.rare),
        "shortfalls": _shortfalls(plan, situation),
    }
    with locked(project.pk):
        lifecycle.finish(job, result)
        project.jobs.filter(kind=Job.Kind.PREVIEW, pk__lt=job.pk).delete()


def _prefilter_reports(
    prefilters: dict[str, StageFilter], situation: Situation, seed: int
) -> list[dict[str, Any]]:
    pool = situation.pool
    hits_of_each = situation.hits(list(prefilters.values()))
    positions = np.random.default_rng(seed).permutation(len(pool))[:SAMPLE_SIZE]
    sample = Corpus(pool.texts_at(positions.tolist()), pool.analyzer)
    return [
        {
            "name": name,
            "hits": int(hits.sum()),
            "share": hits.mean(),
            "sample": asdict(sample_report(prefilter, sample)),
        }
        for (name, prefilter), hits in zip(prefilters.items(), hits_of_each, strict=True)
    ]


def _entry_verdicts(
    prefilters: dict[str, StageFilter], situation: Situation, rare_labels: list[str]
) -> dict[str, Any]:
    labelled = Corpus((example.text for example in situation.examples), situation.pool.analyzer)
    rare = having(situation.examples, rare_labels)
    return {"labelled": len(labelled), **asdict(verdicts(prefilters.values(), labelled, rare))}


def _shortfalls(plan: Plan, situation: Situation) -> list[dict[str, Any]]:
    return [{**asdict(each), "missing": each.missing} for each in shortfalls_to_come(plan, situation)]
