"""The functions through which views reach objects. They do not tell a forbidden id from a missing one."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation_site.models import (
    CodeList,
    Job,
    Project,
    Reviewer,
    Token,
    TrainedModel,
)

MOST_DIGITS_OF_AN_ID = 20  # No id is longer, and Python refuses to read a number of thousands of digits.


def manager_of(request: HttpRequest) -> User:
    """Return the account that is signed in. On the review pages, it can be a reviewer's."""
    assert isinstance(request.user, User)  # Signing in is required by default, for pages and API alike.
    return request.user


def own_projects(request: HttpRequest) -> QuerySet[Project]:
    return Project.objects.filter(managers=manager_of(request)).order_by("-id")


def own_project(request: HttpRequest, project_id: int) -> Project:
    return get_object_or_404(own_projects(request), pk=project_id)


def own_tokens(request: HttpRequest) -> QuerySet[Token]:
    return Token.objects.filter(manager=manager_of(request)).order_by("-id")


def reviewed_project(request: HttpRequest, project_id: int) -> Project:
    """Return the project to one of its managers or its reviewers."""
    if Reviewer.objects.filter(project=project_id, user=manager_of(request)).exists():
        return Project.objects.get(pk=project_id)
    return own_project(request, project_id)


def own_job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id, project__managers=manager_of(request))


def own_model(request: HttpRequest, project_id: int, model_id: int) -> TrainedModel:
    project = own_project(request, project_id)
    return get_object_or_404(project.trained_models.select_related("job"), pk=model_id)


def by_typed_id(candidates: Any, typed_id: str) -> Any:
    """Return the candidate whose id a button or a query string gives. Any other text is a 404."""
    if not typed_id.isdecimal():
        raise Http404
    return get_object_or_404(candidates, pk=typed_id[:MOST_DIGITS_OF_AN_ID])


def code_list_by_typed_id(project: Project, typed_id: str) -> CodeList | None:
    """Return the list of codes that was asked for, or None if none was."""
    return by_typed_id(project.code_lists.all(), typed_id) if typed_id else None
