"""A project's posts, labels and prefilters as the `Situation` that its plan draws in."""

from functools import cache

import numpy as np

from annotation_site.jobs.stored_pool import StoredPool
from annotation_site.models import Dictionary, Job, Project, Stage
from annotation_site.queries.pool.posts import seeded_posts
from annotation_site.queries.projects.bert import is_ready, latest_job
from annotation_site.queries.projects.plan import block_items, entries_of, first_sample_rate, posts_drawn
from annotation_site.queries.results.examples import examples, seed_examples, training_task
from annotation_site.storage.vectors import site_vectors
from pssa_core.bert.stage import KnownScores
from pssa_core.learning.model import Model, train_model
from pssa_core.plan import Filter
from pssa_core.plans.situation import Situation
from pssa_core.pool import Pool
from pssa_core.prefilters.stage import StageFilter


def situation_of(job: Job, stored: StoredPool, dictionary: Dictionary | None) -> Situation:
    """Return the project as it is now. `dictionary` is for the cues, since each stage has its own."""
    project = job.project
    stages = list(project.stages.all())
    drawn = stored.marks(project.items.values_list("post_id", flat=True))
    labelled_elsewhere = stored.marks(seeded_posts(project).values_list("id", flat=True))
    new_uploads = list(project.uploads.filter(first_block=None).values_list("id", flat=True))
    has_vectors = project.use_encoder and is_ready(project)
    return Situation(
        pool=stored.pool,
        left=~drawn & ~labelled_elsewhere,
        in_blocks=stored.marks(block_items(project).values_list("post_id", flat=True)),
        unsampled=np.isin(stored.uploads, new_uploads),
        sample_rate=first_sample_rate(project),
        blocks_drawn=project.blocks.count(),
        posts_drawn=posts_drawn(project),
        examples=examples(block_items(project)),
        seed_examples=seed_examples(project),
        dictionary=entries_of(dictionary),
        seed_words=project.seed_words,
        cues=project.cues,
        encoder=site_vectors(job) if has_vectors else None,
        stage_filter=cache(lambda index: _stage_filter(project, stages[index], stored.pool)),
    )


def _stage_filter(project: Project, stage: Stage, pool: Pool) -> StageFilter:
    learned = _learned_filter(project, pool) if Filter.LEARNED in stage.filters else None
    bert = _imitated_scores(project, stage)
    return StageFilter(stage.as_plan(), entries_of(stage.dictionary), pool.analyzer, learned, bert)


def _learned_filter(project: Project, pool: Pool) -> Model | None:
    task = training_task(project, pool)
    return train_model(task) if task.can_be_learned() else None


def _imitated_scores(project: Project, stage: Stage) -> KnownScores | None:
    job = latest_job(project, stage)
    if not job or not job.output:
        return None
    with job.output.open("rb") as file:
        return KnownScores.load(file)
