"""Where a project stands in its plan."""

from itertools import accumulate

from django.db.models import QuerySet, Sum
from django.utils.translation import gettext as _

from annotation_site.models import Block, Dictionary, Item, Job, Project, Stage, sql
from annotation_site.queries.jobs import pending_imports, pending_undos, unfinished_draw
from annotation_site.queries.pool.posts import posts_left
from pssa_core.adaptive.sizes import block_sizes
from pssa_core.estimation import sample_size_for
from pssa_core.plan import PAPER_STAGES
from pssa_core.readers.dictionary import builtin_dictionary


def open_block(project: Project) -> Block | None:
    return project.blocks.filter(closed_at=None).defer("strata").first()


def block_is_being_labelled(project: Project) -> bool:
    return bool(
        sql.run_prepared(
            """SELECT 1 FROM annotation_site_item WHERE state = 'open' AND block_id = (
                SELECT id FROM annotation_site_block WHERE project_id = %s AND closed_at IS NULL
            ) LIMIT 1""",
            project.pk,
        )
    )


def block_items(project: Project) -> QuerySet[Item]:
    return project.items.exclude(block=None)


def sample_items(project: Project) -> QuerySet[Item]:
    return project.items.filter(block=None)


def pilot_is_over(project: Project) -> bool:
    return (
        bool(project.pilot_size)
        and project.items.exclude(state=Item.State.OPEN).count() >= project.pilot_size
    )


def sample_is_fixed(project: Project) -> bool:
    return project.jobs.filter(kind=Job.Kind.DRAW).exists()


def sizes_to_come(project: Project) -> list[int]:
    """Of the blocks not drawn yet. The adaptive plan makes up for posts that were set aside."""
    if project.budget is None:
        return list(undrawn_stages(project).values_list("size", flat=True))
    drawn = block_items(project).exclude(state=Item.State.SET_ASIDE).count()
    return block_sizes(project.budget, drawn, project.block_sizes[project.blocks.count() :])


def sample_size_of(project: Project, new_posts: int) -> int:
    rate = sample_items(project).order_by("id").values_list("probability", flat=True).first()
    return sample_size_for(new_posts, project.evaluation_size, rate)


def sample_size_to_come(project: Project) -> int:
    """For the posts that have come in since the last draw."""
    new_posts = project.uploads.filter(first_block=None).aggregate(posts=Sum("kept"))["posts"]
    return sample_size_of(project, new_posts) if new_posts else 0


def fillable_sizes(project: Project) -> list[int]:
    """The sizes of the blocks to come, as far as the pool has posts for them."""
    if project.state == Project.State.FINISHED:
        return []
    sizes, left = sizes_to_come(project), posts_left(project) - sample_size_to_come(project)
    starts = accumulate(sizes, initial=0)
    return [min(size, left - start) for size, start in zip(sizes, starts, strict=False) if start < left]


def needs_words(project: Project) -> bool:
    return project.budget is not None or any(stage.as_plan().needs_words for stage in undrawn_stages(project))


def entries_of(dictionary: Dictionary | None) -> list[str]:
    return dictionary.entries if dictionary else builtin_dictionary()


def latest_dictionary(project: Project) -> Dictionary | None:
    return project.dictionaries.order_by("id").last()


def undrawn_stages(project: Project) -> QuerySet[Stage]:
    return project.stages.filter(block=None)


def editable_stages(project: Project) -> QuerySet[Stage]:
    """The undrawn stages, less the one that a worker is drawing."""
    stages, draw = undrawn_stages(project), unfinished_draw(project)
    if draw and draw.pending and (drawing := stages.first()):
        return stages.exclude(pk=drawing.pk)
    return stages


def stage_to_add(project: Project) -> Stage:
    """An unsaved copy of the last stage. It has the latest dictionary, unless that stage could have too."""
    stage = project.stages.last() or Stage(project=project, **Stage.settings_of(PAPER_STAGES[0]))
    if stage not in editable_stages(project):
        stage.dictionary = latest_dictionary(project)
    stage.pk = None
    return stage


def obstacle_to_running(project: Project) -> str | None:
    if open_block(project):
        return None
    if not posts_left(project) and not (pending_imports(project) | pending_undos(project)).exists():
        if project.blocks.exists():
            return _("Every post has been drawn. To label more, upload more posts.")
        return _("There are no posts to draw from. Upload posts first.")
    if sizes_to_come(project):
        return None
    if project.budget is None and not project.stages.exists():
        return _("The plan has no stage. Add one to go on.")
    if project.budget is None:
        return _("Every stage has been drawn. Add a stage to go on.")
    return _("All the posts that you wanted are labelled. Raise that number to go on.")
