"""Files in, the pool that they make, and the jobs that work on them."""

from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions import audit
from annotation_site.actions.pool import erasing, undoing, uploads
from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.actions.refusals import as_refusal
from annotation_site.actions.results.job_requests import remove_job
from annotation_site.api.serializers import FileSerializer, JobSerializer, validated
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
from annotation_site.queries.accounts.access import by_typed_id, own_job, own_project
from annotation_site.queries.pool.posts import search_pool
from pssa_core.readers.ids import listed_ids

PAGE_SIZE = 100
_UNDO_WAIT_SECONDS = 20


class IdsSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(child=serializers.CharField())
    upload = serializers.IntegerField(required=False, allow_null=True)


@api_view(["GET", "POST"])
def imports(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "GET":
        return Response(
            list(project.uploads.filter(undo=None).order_by("id").values("id", "name", "job", "use", "kept"))
        )
    job = uploads.upload_posts(
        project, validated(FileSerializer, request)["file"], ImportForm(request.POST).options()
    )
    return Response({"job": job.pk, "upload": job.upload.pk}, status=202)


@api_view(["DELETE"])
def upload(request: Request, project_id: int, upload_id: int) -> Response:
    """A program goes on to read the pool, so the reply waits for the job."""
    undo = undoing.request_undo(get_object_or_404(own_project(request, project_id).uploads, pk=upload_id))
    lifecycle.wait_for(undo, _UNDO_WAIT_SECONDS)
    return Response(status=204) if undo.state == Job.State.DONE else Response({"job": undo.pk}, status=202)


@api_view(["POST"])
def stage_file(request: Request, project_id: int) -> Response:
    uploads.stage_file(own_project(request, project_id), validated(FileSerializer, request)["file"])
    return Response({"page": reverse("check-file", args=[project_id])}, status=202)


@api_view(["GET"])
def posts(request: Request, project_id: int) -> Response:
    found = search_pool(own_project(request, project_id), request.query_params.get("q", ""))
    page = Paginator(found, PAGE_SIZE).get_page(request.query_params.get("page"))
    rows = [
        {"id": each.source_id, "text": each.text, "domain": each.own_domain, "created_at": each.created_at}
        for each in page
    ]
    return Response({"count": page.paginator.count, "pages": page.paginator.num_pages, "results": rows})


@api_view(["POST"])
def removals(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    given = validated(IdsSerializer, request)
    with as_refusal():
        ids = listed_ids(given["ids"])
    only_in = (
        by_typed_id(project.uploads.all(), str(given["upload"])) if given.get("upload") is not None else None
    )
    return Response({"job": erasing.erase_at_once(project, ids, only_in).pk}, status=202)


@api_view(["GET", "DELETE"])
def job(request: Request, job_id: int) -> Response:
    job = own_job(request, job_id)
    if request.method == "DELETE":
        remove_job(job)
        return Response(status=204)
    return Response(JobSerializer(job).data)


@api_view(["GET"])
def job_file(request: Request, job_id: int) -> FileResponse:
    job = own_job(request, job_id)
    if not job.output or not job.result:
        raise NotFound
    audit.record(job.project_id, audit.Action.EXPORTED, file=job.result["name"])
    return FileResponse(job.output.open("rb"), as_attachment=True, filename=job.result["name"])


@api_view(["POST"])
def dictionaries(request: Request, project_id: int) -> Response:
    dictionary = uploads.upload_dictionary(
        own_project(request, project_id), validated(FileSerializer, request)["file"]
    )
    return Response({"id": dictionary.pk, "entries": len(dictionary.entries)}, status=201)
