"""The page that lists a project's downloads. The API serves the files."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation_site.queries.accounts.access import own_project


def exports(request: HttpRequest, project_id: int) -> HttpResponse:
    return render(request, "projects/exports.html", {"project": own_project(request, project_id)})
