from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation_site.actions.rulings import rule
from annotation_site.queries.access import own_project
from annotation_site.queries.review import items_to_review
from annotation_site.views.refusals import refusal_as_message

PAGE_SIZE = 20


def review(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    page = Paginator(items_to_review(project), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "projects/review.html", {"project": project, "page": page})


@require_POST
def ruling(request: HttpRequest, project_id: int, item_id: int) -> HttpResponse:
    item = get_object_or_404(own_project(request, project_id).items, pk=item_id)
    with refusal_as_message(request):
        rule(item, request.POST.getlist("labels"))
    return redirect("review", project_id)
