"""Views reach objects through these, which do not tell a forbidden id from a missing one."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from annotation_site.models import Job, Project, Token


def manager_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # Signing in is required by default, for pages and API alike.
    return request.user


def own_projects(request: HttpRequest) -> QuerySet[Project]:
    return Project.objects.filter(managers=manager_of(request)).order_by("-id")


def own_project(request: HttpRequest, project_id: int) -> Project:
    return get_object_or_404(own_projects(request), pk=project_id)


def own_job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id, project__managers=manager_of(request))


def find_token(secret: str) -> Token | None:
    try:
        return Token.objects.select_related("annotator").get(digest=Token.digest_of(secret))
    except Token.DoesNotExist:
        return None
