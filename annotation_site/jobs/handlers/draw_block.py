"""The job that draws a project's next block, and puts its posts in the labelling queue."""

from operator import itemgetter

import numpy as np
from django.db.models import prefetch_related_objects

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import finish_project
from annotation_site.jobs import lifecycle
from annotation_site.jobs.situation import situation_of
from annotation_site.jobs.stored_pool import StoredPool, stored_pool
from annotation_site.models import Block, Dictionary, Item, Job, Project, Stage, sql
from annotation_site.queries.projects.plan import (
    block_items,
    latest_dictionary,
    needs_words,
    plan_of,
)
from pssa_core.plans.loop import DrawnBlock, draw_next
from pssa_core.sampling import Pick, Stratum
from pssa_core.stopping import Decision

# Items are loaded in bulk, past the ORM, so these repeat the model's defaults.
_NEW_ITEM = {
    "state": Item.State.OPEN.value,
    "labels": "[]",
    "abandoned": False,
    "excluded": False,
    "disputed": False,
    "flagged": False,
}


def run(job: Job) -> None:
    project = job.project
    # Every step must see the same stages, though the manager may add one meanwhile.
    prefetch_related_objects([project], "stages")
    stage = _next_stage(project)
    dictionary = stage.dictionary if stage else latest_dictionary(project)
    stored = stored_pool(job, with_words=needs_words(project, [stage] if stage else []))
    situation = situation_of(job, stored, dictionary)
    drawn = draw_next(plan_of(project), situation)
    if isinstance(drawn, Decision):
        _end_project(job, drawn)
        return
    with locked(project.pk) as project:
        lifecycle.finish(job, {"block": drawn.number})
        block = _create_block(project, drawn, stage, dictionary)
        _mark_uploads_sampled(block, stored)
        _create_items(block, drawn, stored)
    sql.update_statistics(Item)


def _next_stage(project: Project) -> Stage | None:
    undrawn = list(project.stages.all())[project.blocks.count() :]
    return undrawn[0] if undrawn else None


def _end_project(job: Job, reason: Decision) -> None:
    with locked(job.project_id) as project:
        lifecycle.finish(job, {"block": None})
        finish_project(project, reason)


def _create_block(
    project: Project, drawn: DrawnBlock, stage: Stage | None, dictionary: Dictionary | None
) -> Block:
    return Block.objects.create(
        project=project,
        stage=stage,
        dictionary=dictionary,
        number=drawn.number,
        seed=drawn.seed,
        size=len(drawn.draw.picks),
        strata=drawn.draw.record(),
    )


def _mark_uploads_sampled(block: Block, stored: StoredPool) -> None:
    """Mark the uploads that the draw saw. One that was completed meanwhile is left for the next."""
    drawn_from = block.project.uploads.filter(pk__in=np.unique(stored.uploads).tolist())
    drawn_from.filter(first_block=None).update(first_block=block.number)


def _create_items(block: Block, drawn: DrawnBlock, stored: StoredPool) -> None:
    project = block.project
    first_turn = block_items(project).count()
    rows = [
        {
            "project_id": project.pk,
            "block_id": None if pick.stratum == Stratum.EVALUATION else block.pk,
            "post_id": int(stored.post_ids[pick.position]),
            "stratum": pick.stratum.value,
            "domain": pick.domain,
            "probability": pick.probability,
            "turn": first_turn + turn,
            "votes": project.votes,
            "missing": project.votes,
            "unleased": project.votes,
            **_NEW_ITEM,
        }
        for turn, pick in _in_turn(drawn)
    ]
    columns = list(rows[0])
    sql.load(Item, columns, (tuple(row.values()) for row in rows))


def _in_turn(drawn: DrawnBlock) -> list[tuple[int, Pick]]:
    """Return the posts of the block and the sample with their turns, in the order of serving."""
    of_block = enumerate(drawn.draw.picks)
    of_sample = zip(drawn.sample_turns, drawn.sample, strict=True)
    return sorted([*of_block, *of_sample], key=itemgetter(0))
