"""Where a project stands in its plan."""

from dataclasses import asdict

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation_site.models import Block, Project, Stage, sql
from annotation_site.queries.jobs import pending_imports, unfinished_draw
from annotation_site.queries.pool import posts_left
from pssa_core.plan import PAPER_STAGES


def open_block(project: Project) -> Block | None:
    return project.blocks.filter(closed_at=None).defer("strata").first()


def block_is_being_labelled(project: Project) -> bool:
    """Whether the open block has an open item. Its items are the newest, so the last open one tells."""
    return sql.run(
        """SELECT closed_at IS NULL FROM annotation_site_block WHERE id = (
            SELECT block_id FROM annotation_site_item WHERE project_id = %s AND state = 'open'
            ORDER BY id DESC LIMIT 1
        )""",
        project.pk,
    ) == [(True,)]


def undrawn_stages(project: Project) -> QuerySet[Stage]:
    return project.stages.filter(block=None)


def editable_stages(project: Project) -> QuerySet[Stage]:
    """The undrawn stages, less the one that a worker is drawing."""
    stages, draw = undrawn_stages(project), unfinished_draw(project)
    if draw and draw.pending and (drawing := stages.first()):
        return stages.exclude(pk=drawing.pk)
    return stages


def stage_to_add(project: Project) -> Stage:
    """An unsaved copy of the last stage."""
    stage = project.stages.last() or Stage(project=project, **asdict(PAPER_STAGES[0]))
    stage.pk = None
    return stage


def obstacle_to_running(project: Project) -> str | None:
    if open_block(project):
        return None
    if not posts_left(project) and not pending_imports(project).exists():
        return _("There are no posts to draw from. Upload posts first.")
    if not undrawn_stages(project).exists():
        return _("Every stage has been drawn. Add a stage to go on.")
    return None
