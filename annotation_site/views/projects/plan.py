"""A project's plan: its numbers, stages and dictionary, and a preview of what they would draw."""

from copy import copy
from types import SimpleNamespace
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.locking import locked
from annotation_site.actions.pool import uploads
from annotation_site.actions.projects import stages as stage_actions
from annotation_site.actions.projects.control import retry
from annotation_site.actions.results.job_requests import request_preview
from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects import bert
from annotation_site.queries.projects.plan import editable_stages, entries_of, latest_dictionary, stage_to_add
from annotation_site.queries.projects.preview import fingerprint
from annotation_site.views.edits import Edit
from annotation_site.views.projects.forms import PlanForm, StageForm
from annotation_site.views.refusals import refusal_as_message


def plan(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = PlanForm(request.POST or None, copy(project))
    edit = Edit.of(request, project, form)
    if form.is_valid():
        with refusal_as_message(request):
            edit.save_project(project, form.cleaned_data)
            messages.success(request, _("The plan is saved."))
            return _after_change(project)
    previews = jobs_of(project, Job.Kind.PREVIEW)
    done = previews.filter(state=Job.State.DONE).first()
    preview = done.result if done else None
    context = {
        "project": project,
        "form": form,
        "edit": edit,
        "encoder": None,
        "stages": project.stages.select_related("dictionary").defer("dictionary__entries"),
        "editable": set(editable_stages(project)),
        "dictionary": latest_dictionary(project),
        "pool": pool_size(project),
        "job": previews.first(),
        "preview": preview,
        "outdated": preview and preview["fingerprint"] != fingerprint(project),
    }
    return render(
        request, "projects/plan.html", context | (_bert(project) if bert.uses_bert(project) else {})
    )


@require_POST
def prepare(request: HttpRequest, project_id: int) -> HttpResponse:
    retry(own_project(request, project_id))
    return redirect(reverse("plan", args=[project_id], fragment="bert"))


@require_POST
def preview(request: HttpRequest, project_id: int) -> HttpResponse:
    request_preview(own_project(request, project_id))
    return redirect(reverse("plan", args=[project_id], fragment="preview"))


def stage(request: HttpRequest, project_id: int, stage_id: int | None = None) -> HttpResponse:
    project = own_project(request, project_id)
    stage = get_object_or_404(project.stages, pk=stage_id) if stage_id else stage_to_add(project)
    form = StageForm(request.POST or None, stage)
    edit = Edit.of(request, stage, form)
    with refusal_as_message(request):
        if stage_id and "delete" in request.POST:
            stage_actions.delete_stage(stage)
            return _after_change(project)
        if form.is_valid() and stage_id:
            with locked(project.pk):
                saved = get_object_or_404(project.stages, pk=stage_id)
                stage_actions.update_stage(saved, **edit.changes(form.cleaned_data, saved))
            return _after_change(project)
        if form.is_valid():
            stage_actions.add_stage(project, **form.cleaned_data)
            messages.success(request, _("The stage is added."))
            return _after_change(project)
    context = {"project": project, "form": form, "edit": edit, "is_new": not stage_id}
    return render(request, "projects/stage.html", context)


@require_POST
def dictionary(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    with refusal_as_message(request):
        for file in request.FILES.getlist("file"):
            count = len(uploads.upload_dictionary(project, file).entries)
            message = _("%(count)s entries were read. The blocks not drawn yet will use this dictionary.")
            messages.success(request, message % {"count": f"{count:,}"})
    return _after_change(project)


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
            return _after_change(project)
    return render(request, "projects/dictionary.html", {"project": project, "entries": entries, "edit": edit})


def _saved_entries(project: Project) -> SimpleNamespace:
    return SimpleNamespace(entries="\n".join(entries_of(latest_dictionary(project))))


def _bert(project: Project) -> dict[str, Any]:
    stages = (
        [("", None)]
        if project.use_encoder
        else [(str(at), each) for at, each in enumerate(project.stages.all(), 1)]
    )
    rows = []
    for name, job in ((name, bert.latest_job(project, each)) for name, each in stages):
        if job:
            sides = (job.result or {}).get("differences", {})
            texts = {
                side: [[(post.text, False)] for post in project.posts.filter(pk__in=ids)]
                for side, ids in sides.items()
            }
            rows.append((name, job, texts))
    return {
        "encoder": settings.ENCODER,
        "bert_jobs": rows,
        "bert_pending": any(job.pending for _, job, _ in rows),
    }


def _after_change(project: Project) -> HttpResponse:
    """A finished project is changed in order to go on, and that button is on the dashboard."""
    if project.state == Project.State.DRAFT and pool_size(project):
        request_preview(project)
    return redirect("dashboard" if project.end_reason else "plan", project.pk)
