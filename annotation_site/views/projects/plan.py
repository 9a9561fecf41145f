"""The page for a project's plan, with a preview of what it would draw."""

from copy import copy
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.projects.control import retry
from annotation_site.actions.results.job_requests import request_preview
from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.jobs import jobs_of
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects import bert
from annotation_site.queries.projects.plan import editable_stages, latest_dictionary
from annotation_site.queries.projects.preview import fingerprint
from annotation_site.views.edits import Edit
from annotation_site.views.projects.forms import PlanForm
from annotation_site.views.refusals import refusal_as_message


def plan(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = PlanForm(request.POST or None, copy(project))
    edit = Edit.of(request, project, form)
    if form.is_valid():
        with refusal_as_message(request):
            edit.save_project(project, form.cleaned_data)
            messages.success(request, _("The plan is saved."))
            return after_a_change(project)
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
    if bert.uses_bert(project):
        context |= _bert_context(project)
    return render(request, "projects/plan.html", context)


@require_POST
def prepare(request: HttpRequest, project_id: int) -> HttpResponse:
    retry(own_project(request, project_id))
    return redirect(reverse("plan", args=[project_id], fragment="bert"))


@require_POST
def preview(request: HttpRequest, project_id: int) -> HttpResponse:
    request_preview(own_project(request, project_id))
    return redirect(reverse("plan", args=[project_id], fragment="preview"))


def after_a_change(project: Project) -> HttpResponse:
    """Renew a draft's preview, and return the redirect to the next page.

    A finished project is changed in order to go on, and that button is on the dashboard.
    """
    if project.state == Project.State.DRAFT and pool_size(project):
        request_preview(project)
    return redirect("dashboard" if project.end_reason else "plan", project.pk)


def _bert_context(project: Project) -> dict[str, Any]:
    """Return the latest BERT job of each stage, or the one job of the adaptive plan, which has no name."""
    if project.use_encoder:
        jobs = {"": bert.latest_job(project, None)}
    else:
        stages = enumerate(project.stages.all(), start=1)
        jobs = {str(number): bert.latest_job(project, stage) for number, stage in stages}
    return {
        "encoder": settings.ENCODER,
        "bert_jobs": [(name, job, _differing_posts(project, job)) for name, job in jobs.items() if job],
        "bert_pending": any(job.pending for job in jobs.values() if job),
    }


def _differing_posts(project: Project, job: Job) -> dict[str, list[list[tuple[str, bool]]]]:
    """Return the posts that only BERT or only the dictionary finds, each as one unhighlighted piece."""
    differences = (job.result or {}).get("differences", {})
    return {
        side: [[(post.text, False)] for post in project.posts.filter(pk__in=post_ids)]
        for side, post_ids in differences.items()
    }
