"""Posts in and labels out. The files themselves go through the API."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from annotation_site.actions import uploads
from annotation_site.queries.access import own_project
from annotation_site.queries.jobs import lacks_worker
from annotation_site.queries.pool import pool_size, removable_upload
from annotation_site.views.refusals import refusal_as_message
from pssa_core.readers import READERS


def posts(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    context = {
        "project": project,
        "pool": pool_size(project),
        "uploads": project.uploads.select_related("job").order_by("-id"),
        "removable": removable_upload(project),
        "lacks_worker": lacks_worker(project, timezone.now()),
        "accept": ",".join(READERS),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
    }
    return render(request, "projects/posts.html", context)


@require_POST
def remove_upload(request: HttpRequest, project_id: int, upload_id: int) -> HttpResponse:
    with refusal_as_message(request):
        uploads.remove_upload(own_project(request, project_id), upload_id)
    return redirect("posts", project_id)


def exports(request: HttpRequest, project_id: int) -> HttpResponse:
    return render(request, "projects/exports.html", {"project": own_project(request, project_id)})
