"""The job that shows what a plan's prefilters would do."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation_site.actions.locking import locked
from annotation_site.jobs import lifecycle
from annotation_site.jobs.handlers.draw_block import stage_filter
from annotation_site.jobs.stored_pool import StoredPool, stored_pool
from annotation_site.models import Job, Project
from annotation_site.queries.projects.plan import (
    block_items,
    entries_of,
    latest_dictionary,
    sizes_to_come,
    undrawn_stages,
)
from annotation_site.queries.projects.preview import fingerprint
from annotation_site.queries.projects.shortfalls import shortfalls
from annotation_site.queries.results.examples import examples
from pssa_core.adaptive.cues import cue_filters
from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.estimation import sample_size_for
from pssa_core.learning.examples import having
from pssa_core.plan import Stage
from pssa_core.prefilters.stage import hits_of_each
from pssa_core.preview import SAMPLE_SIZE, sample_report, verdicts
from pssa_core.sampling import draw_stage


def run(job: Job) -> None:
    project = job.project
    made_from, stages = fingerprint(project), list(project.stages.all())
    stored = stored_pool(job, with_words=not stages or any(stage.as_plan().needs_words for stage in stages))
    pool, generator = stored.pool, np.random.default_rng(project.seed)
    if not pool:
        raise InputError(gettext_noop("There are no posts to draw from. Upload posts first."))
    if project.budget:
        filters = cue_filters(pool, entries_of(latest_dictionary(project)), project.seed_words, project.cues)
    else:
        filters = {
            str(number): stage_filter(project, stage, stored) for number, stage in enumerate(stages, 1)
        }
    passed = pool.map(partial(hits_of_each, list(filters.values())))
    sample = Corpus(pool.texts_at(generator.permutation(len(pool))[:SAMPLE_SIZE].tolist()), pool.analyzer)
    known = list(examples(block_items(project)).values())
    labelled = Corpus((example.text for example in known), pool.analyzer)
    result = {
        "fingerprint": made_from,
        "pool": len(pool),
        "filters": [
            {
                "name": name,
                "hits": int(own.sum()),
                "share": own.mean(),
                "sample": asdict(sample_report(each, sample)),
            }
            for (name, each), own in zip(filters.items(), passed.T, strict=True)
        ],
        "shortfalls": list(_shortfalls(project, stored, passed, generator)),
        "labelled": len(known),
        **asdict(verdicts(filters.values(), labelled, having(known, project.label_set.rare))),
    }
    with locked(project.pk):
        lifecycle.finish(job, result)
        project.jobs.filter(kind=Job.Kind.PREVIEW, pk__lt=job.pk).delete()


def _shortfalls(
    project: Project, stored: StoredPool, passed: NDArray[np.bool_], generator: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """From a trial draw of all that is still to come. The adaptive plan's blocks count as one, number 0."""
    left = ~stored.marks(project.items.values_list("post_id", flat=True))
    if left.all():
        left[generator.permutation(len(left))[: sample_size_for(len(left), project.evaluation_size)]] = False
    if project.budget:
        trials = [(0, Stage(sum(sizes_to_come(project)), 1, 0), np.ones(len(left)))]
    else:
        undrawn = set(undrawn_stages(project))
        stages = enumerate(zip(project.stages.all(), passed.T, strict=False), 1)
        trials = [(number, stage.as_plan(), own) for number, (stage, own) in stages if stage in undrawn]
    for number, stage, scores in trials:
        draw = draw_stage(scores, stored.pool.domains, left, stage, generator)
        left[[pick.position for pick in draw.picks]] = False
        for shortfall in shortfalls(number, draw.record()):
            if number or shortfall.stratum is None or shortfall.domain is not None:
                yield {
                    **asdict(shortfall),
                    "missing": shortfall.missing,
                    "stratum": shortfall.stratum if number else None,
                }
