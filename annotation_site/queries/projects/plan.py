"""Where a project stands in its plan."""

from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from annotation_site.models import Block, Dictionary, Item, Job, Project, Stage, sql
from annotation_site.queries.jobs import pending_imports, pending_undos, unfinished_draw
from annotation_site.queries.pool.posts import posts_left
from pssa_core.estimation import sample_size_for
from pssa_core.plan import PAPER_STAGES
from pssa_core.plans.base import Plan, Settings, Tally
from pssa_core.readers.dictionary import builtin_dictionary


def plan_of(project: Project) -> Plan:
    """Return the plan that the project names, with the project's settings."""
    stages = [stage.as_plan() for stage in project.stages.all()]
    settings = Settings(
        budget=project.budget or sum(stage.size for stage in stages),
        target=project.target_ratio,
        rare_labels=project.label_set.rare,
        seed=project.seed,
        evaluation_size=project.evaluation_size,
        first_sizes=project.block_sizes,
        stages=stages,
    )
    return project.plan_class(settings)


def tally_of(project: Project) -> Tally:
    counts = block_items(project).aggregate(
        positives=Count("id", filter=Q(rare=True)),
        labelled=Count("rare"),
        reopened=Count("id", filter=Q(state=Item.State.OPEN)),
    )
    return Tally(blocks=project.blocks.count(), posts_left=posts_left(project), **counts)


def open_block(project: Project) -> Block | None:
    return project.blocks.filter(closed_at=None).defer("strata").first()


def block_is_being_labelled(project: Project) -> bool:
    return bool(
        sql.run(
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


def posts_drawn(project: Project) -> int:
    """Return how many posts the blocks have, less those that were set aside and must be made up for."""
    return block_items(project).exclude(state=Item.State.SET_ASIDE).count()


def sizes_to_come(project: Project) -> list[int]:
    """Return the sizes of the blocks that are not drawn yet."""
    return plan_of(project).sizes_to_come(project.blocks.count(), posts_drawn(project))


def first_sample_rate(project: Project) -> float | None:
    """Return the share of the posts that the first evaluation sample took, if there has been one."""
    return sample_items(project).order_by("id").values_list("probability", flat=True).first()


def sample_size_to_come(project: Project) -> int:
    """Return the size of the sample of the posts that have come in since the last draw."""
    new_posts = project.uploads.filter(first_block=None).aggregate(posts=Sum("kept"))["posts"]
    if not new_posts:
        return 0
    return sample_size_for(new_posts, project.evaluation_size, first_sample_rate(project))


def fillable_sizes(project: Project) -> list[int]:
    """Return the sizes of the blocks to come, as far as the pool has posts for them."""
    if project.state == Project.State.FINISHED:
        return []
    left = posts_left(project) - sample_size_to_come(project)
    sizes = []
    for size in sizes_to_come(project):
        if left > 0:
            sizes.append(min(size, left))
        left -= size
    return sizes


def needs_words(project: Project, stages: Iterable[Stage]) -> bool:
    """Return whether MeCab must read the pool, for these of the project's stages if its plan has stages."""
    return not project.has_stages or any(stage.as_plan().needs_words for stage in stages)


def entries_of(dictionary: Dictionary | None) -> list[str]:
    return dictionary.entries if dictionary else builtin_dictionary()


def latest_dictionary(project: Project) -> Dictionary | None:
    return project.dictionaries.order_by("id").last()


def undrawn_stages(project: Project) -> QuerySet[Stage]:
    return project.stages.filter(block=None)


def editable_stages(project: Project) -> QuerySet[Stage]:
    """Return the undrawn stages, less the one that a worker is drawing."""
    stages = undrawn_stages(project)
    draw = unfinished_draw(project)
    if draw and draw.pending and (drawing := stages.first()):
        return stages.exclude(pk=drawing.pk)
    return stages


def stage_to_add(project: Project) -> Stage:
    """Return an unsaved copy of the last stage.

    It has the latest dictionary, unless the manager could have given the last stage that one and did not.
    """
    stage = project.stages.last() or Stage(project=project, **Stage.settings_of(PAPER_STAGES[0]))
    if stage not in editable_stages(project):
        stage.dictionary = latest_dictionary(project)
    stage.pk = None
    return stage


def obstacle_to_running(project: Project) -> str | None:
    """Return what the manager must do before the project can run, if anything."""
    if open_block(project):
        return None
    if not posts_left(project) and not (pending_imports(project) | pending_undos(project)).exists():
        if project.blocks.exists():
            return _("Every post has been drawn. To label more, upload more posts.")
        return _("There are no posts to draw from. Upload posts first.")
    if sizes_to_come(project):
        return None
    if not project.has_stages:
        return _("All the posts that you wanted are labelled. Raise that number to go on.")
    if project.stages.exists():
        return _("Every stage has been drawn. Add a stage to go on.")
    return _("The plan has no stage. Add one to go on.")
