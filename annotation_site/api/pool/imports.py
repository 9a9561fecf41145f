"""The files that posts are imported from."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.pool import undoing, uploads
from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.api.base import ApiView
from annotation_site.api.form_fields import serializer_of
from annotation_site.api.jobs import QueuedJobSerializer, accepted
from annotation_site.api.replies import RowSerializer
from annotation_site.api.requests import MULTIPART, FileSerializer, validated
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Upload
from annotation_site.queries.accounts.access import own_project

_UNDO_WAIT_SECONDS = 20

ImportSerializer = serializer_of("ImportSerializer", ImportForm.base_fields, base=FileSerializer)


class UploadSerializer(RowSerializer[Upload]):
    class Meta:
        model = Upload
        fields = ["id", "name", "job", "use", "kept"]


class QueuedImportSerializer(QueuedJobSerializer):
    upload = serializers.IntegerField(source="upload.pk")


class StagedFileSerializer(serializers.Serializer[Any]):
    page = serializers.CharField(help_text="The path of the page that previews the file.")


class ImportsView(ApiView):
    @extend_schema(responses=UploadSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the uploads."""
        kept_uploads = own_project(request, project_id).uploads.filter(undo=None).order_by("id")
        return Response(UploadSerializer(kept_uploads, many=True).data)

    @extend_schema(request={MULTIPART: ImportSerializer}, responses={202: QueuedImportSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Import a file."""
        project = own_project(request, project_id)
        file = validated(FileSerializer, request)["file"]
        job = uploads.upload_posts(project, file, ImportForm(request.POST).options())
        return Response(QueuedImportSerializer(job).data, status=202)


class UploadView(ApiView):
    @extend_schema(responses={202: QueuedJobSerializer, 204: None})
    def delete(self, request: Request, project_id: int, upload_id: int) -> Response:
        """Undo an import.

        The reply waits a while for the job, because a program usually goes on to read the pool.
        """
        upload = get_object_or_404(own_project(request, project_id).uploads, pk=upload_id)
        undo = undoing.request_undo(upload)
        lifecycle.wait_for(undo, _UNDO_WAIT_SECONDS)
        return Response(status=204) if undo.state == Job.State.DONE else accepted(undo)


class StagedFileView(ApiView):
    @extend_schema(request={MULTIPART: FileSerializer}, responses={202: StagedFileSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Upload a file to preview before it is imported."""
        project = own_project(request, project_id)
        uploads.stage_file(project, validated(FileSerializer, request)["file"])
        reply = {"page": reverse("check-file", args=[project.pk])}
        return Response(StagedFileSerializer(reply).data, status=202)
