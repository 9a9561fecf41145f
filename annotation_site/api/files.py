"""Files in and out."""

from collections.abc import Callable
from functools import partial

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions import audit
from annotation_site.actions.requests import remove_job
from annotation_site.actions.uploads import upload_dictionary, upload_posts
from annotation_site.api.serializers import (
    FileSerializer,
    ImportSerializer,
    JobSerializer,
    columns_of,
    validated,
)
from annotation_site.models import Project
from annotation_site.queries import exports
from annotation_site.queries.access import own_job, own_project
from annotation_site.queries.findings import Search, findings_table
from pssa_core.writers import write_csv, write_jsonl

FORMATS = {"jsonl": (write_jsonl, "application/jsonl"), "csv": (write_csv, "text/csv")}


@api_view(["POST"])
def imports(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    data = validated(ImportSerializer, request)
    return Response({"job": upload_posts(project, data["file"], columns_of(data)).pk}, status=202)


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
    dictionary = upload_dictionary(
        own_project(request, project_id), validated(FileSerializer, request)["file"]
    )
    return Response({"id": dictionary.pk, "entries": len(dictionary.entries)}, status=201)


@api_view(["GET"])
def export(request: Request, project_id: int, table: str, extension: str) -> StreamingHttpResponse:
    project = own_project(request, project_id)
    names = request.query_params.get("names") == "1"
    tables: dict[str, Callable[[Project], exports.Table]] = {
        "posts": exports.posts,
        "labels": exports.labels,
        "answers": partial(exports.answers, names=names),
        "payments": exports.payments,
        "opinions": lambda project: findings_table(Search(request.query_params).findings(project)),
    }
    if table not in tables or extension not in FORMATS:
        raise NotFound
    audit.record(project.pk, audit.Action.EXPORTED, table=table, names=names)
    write, media_type = FORMATS[extension]
    disposition = content_disposition_header(True, f"pssa-{project.pk}-{table}.{extension}")
    return StreamingHttpResponse(
        write(*tables[table](project)),
        content_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
