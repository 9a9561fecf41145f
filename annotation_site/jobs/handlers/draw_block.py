"""The job that prefilters the pool and draws the next block."""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import finish_project
from annotation_site.jobs import lifecycle
from annotation_site.jobs.handlers.imitate_dictionary import imitated_scores
from annotation_site.jobs.handlers.train_model import learned_filter
from annotation_site.jobs.stored_pool import StoredPool, stored_pool
from annotation_site.models import Block, Item, Job, Project, Stage, sql
from annotation_site.queries.pool.posts import posts_left, seeded_posts
from annotation_site.queries.projects.bert import is_ready
from annotation_site.queries.projects.plan import (
    block_items,
    entries_of,
    latest_dictionary,
    sample_size_of,
    sizes_to_come,
    undrawn_stages,
)
from annotation_site.queries.results.examples import examples, seed_examples
from annotation_site.storage.vectors import site_vectors
from pssa_core.adaptive.sampler import AdaptivePlan, AdaptiveSampler
from pssa_core.plan import Filter
from pssa_core.prefilters.stage import StageFilter
from pssa_core.sampling import Draw, Pick, Stratum, block_seed, draw_stage
from pssa_core.stopping import Decision

_ITEM_COLUMNS = (
    *("project_id", "block_id", "post_id", "stratum", "domain", "probability"),
    *("turn", "votes", "missing", "unleased"),
    *("state", "labels", "abandoned", "excluded", "disputed", "flagged"),
)


def run(job: Job) -> None:
    project = job.project
    stage, sizes = undrawn_stages(project).first(), sizes_to_come(project)
    if not sizes or not posts_left(project):
        used_up = Decision.BUDGET_SPENT if project.budget else Decision.STAGES_USED_UP
        return _end(job, Decision.POOL_EMPTY if sizes else used_up)

    number, dictionary = project.blocks.count() + 1, stage.dictionary if stage else latest_dictionary(project)
    seed = block_seed(project.seed, number)
    generator = np.random.default_rng(seed)
    stored = stored_pool(job, with_words=stage is None or stage.as_plan().needs_words)
    sample = _evaluation_sample(project, stored, generator)
    left = ~stored.marks(project.items.values_list("post_id", flat=True))
    left[[pick.position for pick in sample]] = False
    left &= ~stored.marks(seeded_posts(project).values_list("id", flat=True))
    if not left.any():
        return _end(job, Decision.POOL_EMPTY)
    if stage:
        prefilter = stage_filter(project, stage, stored)
        draw = draw_stage(
            stored.pool.map(prefilter.scores), stored.pool.domains, left, stage.as_plan(), generator
        )
    else:
        draw = _adaptive_draw(job, entries_of(dictionary), stored, sizes[0], left, generator)

    # The sample is mixed into this block, or into the first third of what is left of an adaptive plan.
    # While the crowd waits for a block to close, they work ahead on it.
    first = block_items(project).count()
    span = max(len(draw.picks), 0 if stage else sum(sizes) // 3)
    turns = [*range(len(draw.picks)), *generator.integers(span, size=len(sample)).tolist()]
    with locked(project.pk) as project:
        lifecycle.finish(job, {"block": number})
        block = Block.objects.create(
            project=project,
            stage=stage,
            dictionary=dictionary,
            number=number,
            seed=seed,
            size=len(draw.picks),
            strata=draw.record(),
        )
        project.uploads.filter(pk__in=np.unique(stored.uploads).tolist(), first_block=None).update(
            first_block=number
        )
        fresh = (Item.State.OPEN.value, "[]", False, False, False, False)
        rows = (
            (
                *(project.pk, None if pick.stratum == Stratum.EVALUATION else block.pk),
                *(int(stored.post_ids[pick.position]), pick.stratum.value, pick.domain, pick.probability),
                *(first + turn, project.votes, project.votes, project.votes, *fresh),
            )
            for turn, pick in sorted(zip(turns, [*draw.picks, *sample], strict=True), key=itemgetter(0))
        )
        sql.load(Item, _ITEM_COLUMNS, rows)
    return sql.update_statistics(Item)


def _end(job: Job, reason: Decision) -> None:
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"block": None})
        finish_project(project, reason)


def stage_filter(project: Project, stage: Stage, stored: StoredPool) -> StageFilter:
    learned = learned_filter(project, stored.pool) if Filter.LEARNED in stage.filters else None
    return StageFilter(
        stage.as_plan(),
        entries_of(stage.dictionary),
        stored.pool.analyzer,
        learned,
        imitated_scores(project, stage),
    )


def _adaptive_draw(
    job: Job,
    entries: list[str],
    stored: StoredPool,
    size: int,
    left: NDArray[np.bool_],
    generator: np.random.Generator,
) -> Draw:
    project = job.project
    assert project.budget
    encoder = site_vectors(job) if project.use_encoder and is_ready(project) else None
    plan = AdaptivePlan(
        project.budget,
        project.target_ratio,
        project.label_set.rare,
        entries,
        project.seed_words,
        project.cues,
        encoder,
    )
    earlier = np.flatnonzero(stored.marks(block_items(project).values_list("post_id", flat=True)))
    known = list(examples(block_items(project)).values())
    return AdaptiveSampler(stored.pool, plan).draw(
        size, left, earlier, known, generator, list(seed_examples(project).values())
    )


def _evaluation_sample(project: Project, stored: StoredPool, generator: np.random.Generator) -> list[Pick]:
    """A uniform sample of the posts that have come in since the last draw."""
    uploads = project.uploads.filter(first_block=None).values_list("id", flat=True)
    new = np.flatnonzero(np.isin(stored.uploads, list(uploads)))
    size = sample_size_of(project, len(new))
    positions = generator.choice(new, size, replace=False).tolist() if size else []
    return [Pick(at, Stratum.EVALUATION, stored.pool.domains[at], size / len(new)) for at in positions]
