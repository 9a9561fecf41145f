"""Background jobs, and the files that they make."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions import audit
from annotation_site.actions.results.job_requests import remove_job
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer
from annotation_site.models import Job
from annotation_site.queries.accounts.access import own_job


class JobSerializer(RowSerializer[Job]):
    result = serializers.DictField(allow_null=True, help_text="Its fields depend on the kind of job.")

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "seconds_left", "result", "error"]


class QueuedJobSerializer(serializers.Serializer[Any]):
    job = serializers.IntegerField(source="pk")


def accepted(job: Job) -> Response:
    """Return the reply to a call whose work goes on in the background."""
    return Response(QueuedJobSerializer(job).data, status=202)


class JobView(ApiView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """Read a job."""
        return Response(JobSerializer(own_job(request, job_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, job_id: int) -> Response:
        """Cancel a job, or delete what it made."""
        remove_job(own_job(request, job_id))
        return Response(status=204)


class JobFileView(ApiView):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, job_id: int) -> FileResponse:
        """Download what a job made."""
        job = own_job(request, job_id)
        if not job.output or not job.result:
            raise NotFound
        file = job.output.open("rb")
        audit.record(job.project_id, audit.Action.EXPORTED, file=job.result["name"])
        return FileResponse(file, as_attachment=True, filename=job.result["name"])
