"""The page that deletes a project."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation_site.actions.projects.deleting import delete_project
from annotation_site.queries.accounts.access import own_project
from annotation_site.views.refusals import refusal_as_message


def delete(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    if request.method == "POST":
        with refusal_as_message(request):
            delete_project(project, request.POST.get("name", ""))
            messages.success(request, _("The project is deleted."))
            return redirect("projects")
    return render(request, "projects/delete.html", {"project": project})
