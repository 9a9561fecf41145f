"""The PSSA loop: close a labelled block, run the stopping check, ask for the next block."""

from django.utils import timezone

from annotation_site.actions import audit
from annotation_site.actions.labelling.dawid_skene import reestimate
from annotation_site.actions.projects.bert_requests import prepare_bert
from annotation_site.jobs import lifecycle
from annotation_site.models import Block, Job, Project
from annotation_site.queries.jobs import pending_undos, pool_is_being_prepared, unfinished_draw
from annotation_site.queries.projects.bert import waits_for_bert
from annotation_site.queries.projects.plan import (
    block_is_being_labelled,
    open_block,
    pilot_is_over,
    plan_of,
    tally_of,
)
from pssa_core.stopping import Decision, ratio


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
    if project.state == Project.State.RUNNING and not unfinished_draw(project):
        _request_draw(project)


def finish_project(project: Project, reason: str) -> None:
    if project.state != Project.State.FINISHED:
        project.state = Project.State.FINISHED
        project.end_reason = reason
        project.save(update_fields=["state", "end_reason"])


def _close(project: Project, block: Block) -> None:
    tally = tally_of(project)
    decision = plan_of(project).decide(tally)
    block.closed_at = timezone.now()
    block.decision = decision
    block.decision_ratio = ratio(tally.positives, tally.labelled)
    block.decision_target = project.target_ratio
    block.save()
    if decision != Decision.CONTINUE:
        finish_project(project, decision)


def _request_draw(project: Project) -> None:
    """Ask for the next block, unless something that it should wait for is under way."""
    if pending_undos(project).exists():  # The posts that it hands on are not in the pool yet.
        return
    prepare_bert(project)
    # A manager who uploads and starts at once means the upload to be in the first block.
    waits_for_upload = not project.blocks.exists() and pool_is_being_prepared(project)
    if not waits_for_upload and not waits_for_bert(project):
        lifecycle.enqueue(project, Job.Kind.DRAW)
