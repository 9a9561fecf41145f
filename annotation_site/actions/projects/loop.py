"""The PSSA loop: close a labelled block, run the stopping check, ask for the next block."""

from django.db.models import Count, Q
from django.utils import timezone

from annotation_site.actions import audit
from annotation_site.actions.labelling.dawid_skene import reestimate
from annotation_site.actions.projects.bert_requests import prepare_bert
from annotation_site.jobs import lifecycle
from annotation_site.models import Block, Item, Job, Project
from annotation_site.queries.jobs import pending_undos, pool_is_being_prepared, unfinished_draw
from annotation_site.queries.pool.posts import posts_left
from annotation_site.queries.projects.bert import waits_for_bert
from annotation_site.queries.projects.plan import (
    block_is_being_labelled,
    block_items,
    open_block,
    pilot_is_over,
    undrawn_stages,
)
from pssa_core.stopping import Decision, adaptive_stopping_check, ratio, stopping_check


def advance(project: Project) -> None:
    """Take whichever steps are due. The caller holds the project's lock, so each is taken once."""
    if project.state == Project.State.RUNNING and pilot_is_over(project):
        project.state = Project.State.PAUSED
        project.save(update_fields=["state"])
        audit.record(project.pk, audit.Action.PAUSE, by_rule=True, pilot=project.pilot_size)
    if block_is_being_labelled(project):
        return
    reestimate(project)
    if block := open_block(project):
        _close(project, block)
    if project.state != Project.State.RUNNING or unfinished_draw(project):
        return
    if pending_undos(project).exists():  # The posts that it hands on are not in the pool yet.
        return
    # A manager who uploads and starts at once means the upload to be in the first block.
    prepare_bert(project)
    if (project.blocks.exists() or not pool_is_being_prepared(project)) and not waits_for_bert(project):
        lifecycle.enqueue(project, Job.Kind.DRAW)


def finish_project(project: Project, reason: str) -> None:
    if project.state != Project.State.FINISHED:
        project.state, project.end_reason = Project.State.FINISHED, reason
        project.save(update_fields=["state", "end_reason"])


def _close(project: Project, block: Block) -> None:
    counts = block_items(project).aggregate(
        positives=Count("id", filter=Q(rare=True)), labelled=Count("rare")
    )
    target, left = project.target_ratio, posts_left(project)
    if project.budget is None:
        stages = undrawn_stages(project).count()
        decision = stopping_check(**counts, target=target, stages_left=stages, posts_left=left)
    else:
        # A post that a correction has reopened will be labelled again, so no other takes its place.
        budget = project.budget - block_items(project).filter(state=Item.State.OPEN).count()
        decision = adaptive_stopping_check(**counts, target=target, budget=budget, posts_left=left)
    block.closed_at = timezone.now()
    block.decision, block.decision_ratio, block.decision_target = (
        decision,
        ratio(**counts),
        project.target_ratio,
    )
    block.save()
    if decision != Decision.CONTINUE:
        finish_project(project, decision)
