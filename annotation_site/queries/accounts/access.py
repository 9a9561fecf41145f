"""Views reach objects through these, which do not tell a forbidden id from a missing one."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotation_site.models import (
    CodeList,
    Job,
    Project,
    Reviewer,
    Token,
    TrainedModel,
)


def manager_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # Signing in is required by default, for pages and API alike.
    return request.user


def own_projects(request: HttpRequest) -> QuerySet[Project]:
    return Project.objects.filter(managers=manager_of(request)).order_by("-id")


def own_project(request: HttpRequest, project_id: int) -> Project:
    return get_object_or_404(own_projects(request), pk=project_id)


def own_tokens(request: HttpRequest) -> QuerySet[Token]:
    return Token.objects.filter(manager=manager_of(request)).order_by("-id")


def reviewed_project(request: HttpRequest, project_id: int) -> Project:
    """For its managers and its reviewers."""
    if Reviewer.objects.filter(project=project_id, user=manager_of(request)).exists():
        return Project.objects.get(pk=project_id)
    return own_project(request, project_id)


def own_job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id, project__managers=manager_of(request))


def own_model(request: HttpRequest, project_id: int, model_id: int) -> TrainedModel:
    return get_object_or_404(
        own_project(request, project_id).trained_models.select_related("job"), pk=model_id
    )


def by_typed_id(candidates: Any, typed_id: str) -> Any:
    """Return the one that a button or an address names."""
    return get_object_or_404(candidates, pk=typed_id[:20] if typed_id.isdecimal() else None)


def code_list_by_typed_id(project: Project, typed_id: str) -> CodeList | None:
    """Return None if no list of codes was asked for."""
    return by_typed_id(project.code_lists.all(), typed_id) if typed_id else None
