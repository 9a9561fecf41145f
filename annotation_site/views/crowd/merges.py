"""The pages that merge two annotators who are one person, and that part them again."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import merging
from annotation_site.queries.accounts.access import by_typed_id, own_project
from annotation_site.views.refusals import refusal_as_message


def merge(request: HttpRequest, project_id: int) -> HttpResponse:
    """A GET shows what the merge would do, and a POST does it."""
    project = own_project(request, project_id)
    if not request.GET:
        return redirect("payment", project.pk)
    one = by_typed_id(project.annotators.all(), request.GET.get("one", ""))
    other = by_typed_id(project.annotators.all(), request.GET.get("other", ""))
    with refusal_as_message(request):
        if request.method != "POST":
            effect = merging.effect_of_merging(one, other)
            context = {"project": project, "pair": [one, other], "effect": effect}
            return render(request, "projects/merge.html", context)
        merging.merge(one, other)
        messages.success(request, _("They are merged. You can undo this at the end of this page."))
    return redirect("payment", project.pk)


@require_POST
def undo_merge(request: HttpRequest, project_id: int, merge_id: int) -> HttpResponse:
    record = get_object_or_404(own_project(request, project_id).merges, pk=merge_id)
    with refusal_as_message(request):
        merging.undo(record)
        messages.success(request, _("They are two annotators again, each with their own answers."))
    return redirect("payment", project_id)
