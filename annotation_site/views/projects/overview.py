"""The list of projects, a new project, and its controls."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation_site.actions.projects.control import CONTROLS
from annotation_site.actions.projects.settings import create_project
from annotation_site.queries.accounts.access import manager_of, own_project, own_projects
from annotation_site.views.projects.forms import NewProjectForm
from annotation_site.views.refusals import refusal_as_message


def projects(request: HttpRequest) -> HttpResponse:
    if hasattr(request.user, "reviewer"):
        return redirect("review", request.user.reviewer.project_id)
    return render(request, "projects/list.html", {"projects": own_projects(request)})


def new_project(request: HttpRequest) -> HttpResponse:
    if hasattr(request.user, "reviewer"):
        raise PermissionDenied
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        given = {name: value for name, value in form.cleaned_data.items() if value is not None}
        with refusal_as_message(request):
            return redirect("dashboard", create_project(manager_of(request), **given).pk)
    return render(request, "projects/new.html", {"form": form})


@require_POST
def control(request: HttpRequest, project_id: int, name: str) -> HttpResponse:
    with refusal_as_message(request):
        CONTROLS[name](own_project(request, project_id))
    return redirect("dashboard", project_id)
