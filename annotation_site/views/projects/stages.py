"""The page that adds, changes or deletes a stage."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from annotation_site.actions.locking import locked
from annotation_site.actions.projects.stages import add_stage, delete_stage, update_stage
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.projects.plan import stage_to_add
from annotation_site.views.edits import Edit
from annotation_site.views.projects.forms import StageForm
from annotation_site.views.projects.plan import after_a_change
from annotation_site.views.refusals import refusal_as_message


def new_stage(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    proposed = stage_to_add(project)
    form = StageForm(request.POST or None, proposed)
    edit = Edit.of(request, proposed, form)
    if form.is_valid():
        with refusal_as_message(request):
            add_stage(project, **form.cleaned_data)
            messages.success(request, _("The stage is added."))
            return after_a_change(project)
    context = {"project": project, "form": form, "edit": edit, "is_new": True}
    return render(request, "projects/stage.html", context)


def stage(request: HttpRequest, project_id: int, stage_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    shown = get_object_or_404(project.stages, pk=stage_id)
    form = StageForm(request.POST or None, shown)
    edit = Edit.of(request, shown, form)
    with refusal_as_message(request):
        if "delete" in request.POST:
            delete_stage(shown)
            return after_a_change(project)
        if form.is_valid():
            with locked(project.pk):
                saved = get_object_or_404(project.stages, pk=stage_id)
                update_stage(saved, **edit.changes(form.cleaned_data, saved))
            return after_a_change(project)
    context = {"project": project, "form": form, "edit": edit, "is_new": False}
    return render(request, "projects/stage.html", context)
