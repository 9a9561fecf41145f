"""The pages about the annotators' agreement, and about the practice and check items."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import checks
from annotation_site.models import Check
from annotation_site.queries.accounts.access import MOST_DIGITS_OF_AN_ID, own_project
from annotation_site.queries.crowd.agreement import FirstAnswers
from annotation_site.queries.crowd.checks import (
    checks_to_review,
    checks_with_results,
    promotable,
    resting_checks,
)
from annotation_site.views.crowd.forms import CheckForm
from annotation_site.views.refusals import refusal_as_message

MOST_CANDIDATES = 20  # Of the items that could become check items, the newest are offered.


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
        "practice": [check for check in live if check.kind == Check.Kind.PRACTICE],
        "checks": [check for check in live if check.kind == Check.Kind.CHECK],
        "doubtful": len(checks_to_review(project)),
        "candidates": promotable(project)[:MOST_CANDIDATES],
        "resting": resting_checks(project).count(),
    }
    return render(request, "projects/quality.html", context)


def resting(request: HttpRequest, project_id: int) -> HttpResponse:
    """Ask which of the resting items still fit the guideline."""
    project = own_project(request, project_id)
    ticked = {int(pk[:MOST_DIGITS_OF_AN_ID]) for pk in request.POST.getlist("keep") if pk.isdecimal()}
    if request.method == "POST":
        with refusal_as_message(request):
            checks.keep(project, ticked, request.POST.get("guideline_version"))
            restored = _("The items that you kept are in use again, and the others are withdrawn.")
            messages.success(request, restored if ticked else _("The items are withdrawn."))
            return redirect("dashboard", project.pk)

    rows = []
    for check in resting_checks(project):
        fits_the_labels = project.label_set.allows(check.labels)
        is_ticked = check.pk in ticked or not request.POST  # At first, all are ticked.
        rows.append((check, fits_the_labels, is_ticked))
    return render(request, "projects/resting.html", {"project": project, "rows": rows})


@require_POST
def retire(request: HttpRequest, project_id: int, check_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    check = get_object_or_404(project.checks, pk=check_id)
    checks.retire(project, [check.pk])
    return redirect("quality", project_id)


@require_POST
def promote(request: HttpRequest, project_id: int, item_id: int) -> HttpResponse:
    item = get_object_or_404(own_project(request, project_id).items, pk=item_id)
    with refusal_as_message(request):
        checks.promote(item)
    return redirect("quality", project_id)
