"""The dictionaries that a project's prefilters use."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.pool import uploads
from annotation_site.api.base import ApiView
from annotation_site.api.requests import MULTIPART, FileSerializer, validated
from annotation_site.queries.accounts.access import own_project


class DictionarySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    entries = serializers.IntegerField(help_text="The number of entries that were read.")


class DictionariesView(ApiView):
    @extend_schema(request={MULTIPART: FileSerializer}, responses={201: DictionarySerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Upload a dictionary for the blocks that are not drawn yet."""
        project = own_project(request, project_id)
        dictionary = uploads.upload_dictionary(project, validated(FileSerializer, request)["file"])
        reply = {"id": dictionary.pk, "entries": len(dictionary.entries)}
        return Response(DictionarySerializer(reply).data, status=201)
