"""The PSSA loop: close a labelled block, run the stopping check, ask for the next block."""

from django.db.models import Count, Q
from django.utils import timezone

from annotation_site.actions import jobs
from annotation_site.models import Block, Job, Project
from annotation_site.queries.jobs import pending_imports, unfinished_draw
from annotation_site.queries.plan import block_is_being_labelled, open_block, undrawn_stages
from annotation_site.queries.pool import posts_left
from pssa_core.stopping import Decision, ratio, stopping_check


def advance(project: Project) -> None:
    """Take whichever steps are due. The caller holds the project's lock, so each is taken once."""
    if block_is_being_labelled(project):
        return
    if block := open_block(project):
        _close(project, block)
    if project.state != Project.State.RUNNING or unfinished_draw(project):
        return
    # A manager who uploads and starts at once means the upload to be in the first block.
    if project.blocks.exists() or not pending_imports(project).exists():
        jobs.enqueue(project, Job.Kind.DRAW)


def finish_project(project: Project, reason: str) -> None:
    if project.state != Project.State.FINISHED:
        project.state, project.end_reason = Project.State.FINISHED, reason
        project.save(update_fields=["state", "end_reason"])


def _close(project: Project, block: Block) -> None:
    counts = project.items.aggregate(positives=Count("id", filter=Q(rare=True)), labelled=Count("rare"))
    decision = stopping_check(
        **counts,
        target=project.target_ratio,
        stages_left=undrawn_stages(project).count(),
        posts_left=posts_left(project),
    )
    block.closed_at = timezone.now()
    block.decision, block.decision_ratio, block.decision_target = (
        decision,
        ratio(**counts),
        project.target_ratio,
    )
    block.save()
    if decision != Decision.CONTINUE:
        finish_project(project, decision)
