"""Change the stages that are not drawn yet."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.projects import rules
from annotation_site.actions.projects.bert_requests import require_bert
from annotation_site.models import Project, Stage
from annotation_site.queries.projects.plan import editable_stages, stage_to_add
from pssa_core.plan import Filter


def add_stage(project: Project, **settings: Any) -> Stage:
    """Settings that are left out repeat the last stage's."""
    if not project.has_stages:
        raise ValidationError(_("The adaptive plan has no stages. Raise the number of posts wanted instead."))
    with locked(project.pk):
        rules.check_room_for_a_stage(project)
        return _save(stage_to_add(project), settings)


def update_stage(stage: Stage, **settings: Any) -> Stage:
    with locked(stage.project_id) as project:
        return _save(_editable(project, stage), settings)


def delete_stage(stage: Stage) -> None:
    with locked(stage.project_id) as project:
        _editable(project, stage).delete()
        audit.record(project.pk, audit.Action.STAGE, deleted=stage.pk)


def _editable(project: Project, stage: Stage) -> Stage:
    current = editable_stages(project).filter(pk=stage.pk).first()
    if current is None:
        raise ValidationError(_("This stage's block has been drawn, so the stage cannot be changed."))
    return current


def _save(stage: Stage, settings: dict[str, Any]) -> Stage:
    for name, value in settings.items():
        setattr(stage, name, value)
    rules.check_stage(stage)
    if Filter.BERT in stage.filters:
        require_bert()
    stage.save()
    audit.record(stage.project_id, audit.Action.STAGE, stage=stage.pk, size=stage.size)
    return stage
