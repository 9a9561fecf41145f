"""The page on which a manager browses and searches the pool."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from annotation_site.models import Job
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.jobs import jobs_of, lacks_worker
from annotation_site.queries.pool.posts import search_pool

PAGE_SIZE = 50


def pool(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    query = request.GET.get("q", "")
    found = search_pool(project, query)
    context = {
        "project": project,
        "query": query,
        "page": Paginator(found.prefetch_related("item"), PAGE_SIZE).get_page(request.GET.get("page")),
        "removal": jobs_of(project, Job.Kind.ERASE).defer("parameters").first(),
        "uploads": project.uploads.filter(complete=True).order_by("id"),
        "lacks_worker": lacks_worker(project, timezone.now()),
    }
    return render(request, "projects/pool.html", context)
