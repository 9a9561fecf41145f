"""The pages that upload and edit a project's dictionary."""

from types import SimpleNamespace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.locking import locked
from annotation_site.actions.pool import uploads
from annotation_site.models import Project
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.projects.plan import entries_of, latest_dictionary
from annotation_site.views.edits import Edit
from annotation_site.views.projects.plan import after_a_change
from annotation_site.views.refusals import refusal_as_message


@require_POST
def upload_dictionary(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    with refusal_as_message(request):
        for file in request.FILES.getlist("file"):
            count = len(uploads.upload_dictionary(project, file).entries)
            message = _("%(count)s entries were read. The blocks not drawn yet will use this dictionary.")
            messages.success(request, message % {"count": f"{count:,}"})
    return after_a_change(project)


def edit_dictionary(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    saved = _saved_entries(project)
    entries = request.POST.get("entries") or saved.entries
    edit = Edit(request, saved, {"entries": _("Dictionary")})
    if request.method == "POST":
        with refusal_as_message(request):
            with locked(project.pk):
                if edit.changes({"entries": entries}, _saved_entries(project)):
                    uploads.edit_dictionary(project, entries)
            messages.success(request, _("The dictionary is saved."))
            return after_a_change(project)
    return render(request, "projects/dictionary.html", {"project": project, "entries": entries, "edit": edit})


def _saved_entries(project: Project) -> SimpleNamespace:
    return SimpleNamespace(entries="\n".join(entries_of(latest_dictionary(project))))
