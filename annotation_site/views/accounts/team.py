"""The page on which a project's managers add and remove each other."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation_site.actions.accounts import team
from annotation_site.queries.accounts.access import by_typed_id, manager_of, own_project
from annotation_site.queries.accounts.sign_in import may_let_in
from annotation_site.views.refusals import refusal_as_message
from annotation_site.web.addresses import public_link


@never_cache
def managers(request: HttpRequest, project_id: int) -> HttpResponse:
    project, me, given = own_project(request, project_id), manager_of(request), request.POST
    person = path = None
    with refusal_as_message(request):
        if "name" in given:
            person, path = team.add_manager(project, me, given["name"])
            if not path:
                messages.success(
                    request,
                    _("%(name)s already had an account, and is a manager of this project.")
                    % {"name": person},
                )
        elif "let_in" in given:
            person = by_typed_id(project.managers.all(), given["let_in"])
            path = team.let_in(project, me, person)
        elif "remove" in given:
            team.remove_manager(project, person := by_typed_id(project.managers.all(), given["remove"]))
            if person == me:
                return redirect("projects")
    if given and not path:
        return redirect("managers", project.pk)
    context = {
        "project": project,
        "managers": [(each, may_let_in(me, each)) for each in project.managers.order_by("id")],
        "person": person,
        "link": path and public_link(request, path),
    }
    return render(request, "projects/managers.html", context)
