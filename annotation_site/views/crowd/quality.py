"""The pages about the annotators' agreement, and about the practice and check items."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import checks
from annotation_site.models import Check
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.agreement import FirstAnswers
from annotation_site.queries.crowd.checks import (
    checks_to_review,
    checks_with_results,
    promotable,
    resting_checks,
)
from annotation_site.views.crowd.forms import CheckForm
from annotation_site.views.refusals import refusal_as_message

CANDIDATES = 20


def quality(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = CheckForm(request.POST or None, project)
    if form.is_valid():
        with refusal_as_message(request):
            checks.add_check(project, **form.cleaned_data)
            return redirect("quality", project.pk)
    live = checks_with_results(project)
    context = {
        "project": project,
        "form": form,
        "alphas": FirstAnswers(project).by_block(),
        "practice": [each for each in live if each.kind == Check.Kind.PRACTICE],
        "checks": [each for each in live if each.kind == Check.Kind.CHECK],
        "doubtful": len(checks_to_review(project)),
        "candidates": promotable(project)[:CANDIDATES],
        "resting": resting_checks(project).count(),
    }
    return render(request, "projects/quality.html", context)


def resting(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    kept = {int(pk[:20]) for pk in request.POST.getlist("keep") if pk.isdecimal()}
    if request.method == "POST":
        with refusal_as_message(request):
            checks.keep(project, kept, request.POST.get("guideline_version"))
            restored = _("The items that you kept are in use again, and the others are withdrawn.")
            messages.success(request, restored if kept else _("The items are withdrawn."))
            return redirect("dashboard", project.pk)
    rows = [
        (check, project.label_set.allows(check.labels), check.pk in kept or not request.POST)
        for check in resting_checks(project)
    ]
    return render(request, "projects/resting.html", {"project": project, "rows": rows})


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
