"""The page on which a project's managers add and remove each other."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation_site.actions.accounts import team
from annotation_site.models import Project
from annotation_site.queries.accounts.access import by_typed_id, manager_of, own_project
from annotation_site.queries.accounts.sign_in import may_let_in
from annotation_site.views.refusals import refusal_as_message
from annotation_site.web.addresses import public_link


@never_cache
def managers(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    if not request.POST:
        return _page(request, project)
    with refusal_as_message(request):
        if "name" in request.POST:
            return _add(request, project)
        if "let_in" in request.POST:
            manager = by_typed_id(project.managers.all(), request.POST["let_in"])
            path = team.let_in(project, manager_of(request), manager)
            return _page(request, project, manager, public_link(request, path))
        if "remove" in request.POST:
            manager = by_typed_id(project.managers.all(), request.POST["remove"])
            team.remove_manager(project, manager)
            if manager == manager_of(request):
                return redirect("projects")
    return redirect("managers", project.pk)


def _add(request: HttpRequest, project: Project) -> HttpResponse:
    manager, path = team.add_manager(project, manager_of(request), request.POST["name"])
    if path:
        return _page(request, project, manager, public_link(request, path))
    message = _("%(name)s already had an account, and is a manager of this project.")
    messages.success(request, message % {"name": manager})
    return redirect("managers", project.pk)


def _page(
    request: HttpRequest, project: Project, person: User | None = None, sign_in_link: str | None = None
) -> HttpResponse:
    me = manager_of(request)
    context = {
        "project": project,
        "managers": [(manager, may_let_in(me, manager)) for manager in project.managers.order_by("id")],
        "person": person,
        "link": sign_in_link,
    }
    return render(request, "projects/managers.html", context)
