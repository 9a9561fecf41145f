"""Create a project and change its settings."""

import secrets
from copy import copy
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, IntegerField, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.crowd import checks
from annotation_site.actions.labelling.dawid_skene import reestimate
from annotation_site.actions.labelling.settling import settle
from annotation_site.actions.locking import locked
from annotation_site.actions.projects import rules
from annotation_site.actions.projects.bert_requests import prepare_bert, require_bert
from annotation_site.actions.projects.loop import advance
from annotation_site.actions.projects.stages import add_stage
from annotation_site.actions.projects.templates import TEMPLATES
from annotation_site.jobs import lifecycle
from annotation_site.models import Assignment, Check, Item, Job, Post, Project, Stage
from annotation_site.models.project import MAX_BLOCK_SIZE
from annotation_site.queries.labelling.queue import open_items
from annotation_site.queries.pool.search import domain_of
from annotation_site.queries.projects.plan import sample_is_fixed
from pssa_core.estimation import evaluation_size
from pssa_core.labels import Label, LabelSet
from pssa_core.plan import PAPER_BUDGET, paper_sizes, paper_stages


@transaction.atomic
def create_project(
    manager: User,
    *,
    template: str = "adaptive",
    budget: int | None = None,
    block_sizes: list[int] | None = None,
    **settings: Any,
) -> Project:
    if hasattr(manager, "reviewer"):
        raise PermissionDenied
    budget = budget or sum(block_sizes or [PAPER_BUDGET])
    settings.setdefault("evaluation_size", min(evaluation_size(budget), MAX_BLOCK_SIZE))
    start = TEMPLATES[template]()
    settings = {**start.settings, **settings}
    project = Project(
        plan=start.plan,
        guideline=start.guideline,
        notice=start.notice,
        labels=[*map(asdict, start.labels)],
        seed=secrets.randbelow(10**6),
    )
    if not project.has_stages:
        settings |= {"budget": budget, "block_sizes": block_sizes or []}
    _apply(project, settings)
    project.managers.add(manager)
    Check.objects.bulk_create(Check(project=project, builtin=True, **each) for each in start.checks)
    if _instructions(project.guideline, project.label_set) != _instructions(
        start.guideline, LabelSet(start.labels)
    ):
        checks.rest_doubtful(project)
    if project.has_stages:
        for stage in paper_stages(block_sizes or paper_sizes(budget), start.stage_filter):
            add_stage(project, **Stage.settings_of(stage))
    return project


def update_project(project: Project, **settings: Any) -> Project:
    with locked(project.pk) as project:
        before = copy(project)
        _apply(project, settings)
        changed = {name for name in settings if getattr(project, name) != getattr(before, name)}
        _refuse_late_changes(before, project)
        if changed:
            values = {name: getattr(project, name) for name in settings if name in changed}
            numbers = {
                name: value if isinstance(value, float | int | None) else "…"
                for name, value in values.items()
            }
            audit.record(project.pk, audit.Action.CHANGED, by_rule=False, **numbers)
        _follow_changes(before, project, changed)
    return project


def _refuse_late_changes(before: Project, project: Project) -> None:
    has_budget = project.budget is not None
    if has_budget == project.has_stages:
        raise ValidationError(_("Only the adaptive plan has a number of posts wanted, and it needs one."))
    if project.evaluation_size != before.evaluation_size and sample_is_fixed(project):
        raise ValidationError(
            _("The evaluation sample is drawn at the start, so its size cannot change now.")
        )
    if project.blocks.exists() and not _meanings(before.label_set) <= _meanings(project.label_set):
        raise ValidationError(
            _(
                "Labelling has begun, so the labels cannot be renamed, removed or given another role. "
                "You can add labels and change their descriptions."
            )
        )


def _follow_changes(before: Project, project: Project, changed: set[str]) -> None:
    if "labels" in changed and project.blocks.exists():
        project.fixed_choices = before.choices
        project.save(update_fields=["fixed_choices"])
    if _instructions(before.guideline, before.label_set) != _instructions(
        project.guideline, project.label_set
    ):
        checks.rest_doubtful(project)
    if changed & {"domains_by", "domain_keywords"}:
        _renew_domains(project)
    if "use_encoder" in changed and project.use_encoder:
        prepare_bert(project, retry=True)
    if "consensus" in changed:
        settle(project, project.items.filter(state=Item.State.SETTLED).values_list("id", flat=True))
        reestimate(project)
    if "votes" in changed:
        _renew_votes(project)


def _renew_votes(project: Project) -> None:
    """Answers that count go on counting, so that a lower number cannot hide a disagreement."""
    is_given = Q(state=Assignment.State.ANSWERED) | Q(first_labels__isnull=False)
    answers = Assignment.objects.filter(is_given, item=OuterRef("pk"), discarded=False)
    given = Subquery(answers.values("item").annotate(number=Count("id")).values("number"))
    fewest = Least("votes", Coalesce(given, 0), output_field=IntegerField())
    open_items(project).update(votes=Greatest(project.votes, fewest))
    settle(project, open_items(project).values_list("id", flat=True))
    advance(project)


def _renew_domains(project: Project) -> None:
    """Items keep a copy of their post's domain, which saves the dashboard a join."""
    own = Post.objects.filter(pk=OuterRef("post")).values(own_domain=domain_of(project))
    project.items.update(domain=Subquery(own))
    for draw in project.jobs.filter(kind=Job.Kind.DRAW, state=Job.State.RUNNING):
        lifecycle.restart(draw)


def _apply(project: Project, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        setattr(project, name, value)
    project.labels = [asdict(Label(**label)) for label in project.labels]
    rules.check_project(project, given=settings)
    if settings.get("use_encoder"):
        require_bert()
        project.use_encoder = not project.has_stages  # Stages choose their own filters.
    project.save()


def _meanings(label_set: LabelSet) -> set[tuple[str, bool, bool]]:
    """What the answers already given rely on."""
    return {(label.name, label.rare, label.alone) for label in label_set.labels}


def _instructions(guideline: str, label_set: LabelSet) -> object:
    """What a right answer relies on. Spacing does not count, and nor do examples, which rulings add to."""
    definitions = {label.name: label.description.split() for label in label_set.labels}
    return guideline.split(), definitions, _meanings(label_set)
