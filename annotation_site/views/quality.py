"""Agreement, the practice and check items, and the audit log."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation_site.actions import checks
from annotation_site.models import Check
from annotation_site.queries import quality as figures
from annotation_site.queries.access import own_project
from annotation_site.views.crowd_forms import CheckForm
from annotation_site.views.refusals import refusal_as_message

CANDIDATES = 20
LOG_PAGE_SIZE = 100


def quality(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = CheckForm(request.POST or None, project)
    if form.is_valid():
        with refusal_as_message(request):
            checks.add_check(project, **form.cleaned_data)
            return redirect("quality", project.pk)
    live = figures.live_checks(project)
    context = {
        "project": project,
        "form": form,
        "alphas": figures.FirstAnswers(project).by_block(),
        "practice": [each for each in live if each.kind == Check.Kind.PRACTICE],
        "checks": [each for each in live if each.kind == Check.Kind.CHECK],
        "candidates": figures.promotable(project)[:CANDIDATES],
    }
    return render(request, "projects/quality.html", context)


@require_POST
def retire(request: HttpRequest, project_id: int, check_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    checks.retire(project, [get_object_or_404(project.checks, pk=check_id).pk])
    return redirect("quality", project_id)


@require_POST
def promote(request: HttpRequest, project_id: int, item_id: int) -> HttpResponse:
    with refusal_as_message(request):
        checks.promote(get_object_or_404(own_project(request, project_id).items, pk=item_id))
    return redirect("quality", project_id)


def log(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    page = Paginator(project.audit_entries.all(), LOG_PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "projects/log.html", {"project": project, "page": page})
