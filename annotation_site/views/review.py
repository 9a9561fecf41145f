"""The review queue. Its rulings go through the API."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation_site.queries.access import reviewed_project
from annotation_site.queries.contexts import surroundings
from annotation_site.queries.review import items_to_review
from annotation_site.views.work import keyed_choices

PAGE_SIZE = 20


def review(request: HttpRequest, project_id: int) -> HttpResponse:
    project = reviewed_project(request, project_id)
    page = Paginator(items_to_review(project), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "surroundings": surroundings([item.post_id for item in page]),
        "project": project,
        "page": page,
        "choices": keyed_choices(project),
        "combinable": project.label_set.combinable,
    }
    return render(request, "projects/review.html", context)
