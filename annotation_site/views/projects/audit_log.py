"""The page that shows who did what in a project."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation_site.queries.accounts.access import own_project

PAGE_SIZE = 100


def log(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    page = Paginator(project.audit_entries.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "projects/log.html", {"project": project, "page": page})
