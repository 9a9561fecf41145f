"""Erasing posts by their ids."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.pool import erasing
from annotation_site.actions.refusals import as_refusal
from annotation_site.api.base import ApiView
from annotation_site.api.jobs import QueuedJobSerializer, accepted
from annotation_site.api.replies import text_list
from annotation_site.api.requests import validated
from annotation_site.queries.accounts.access import by_typed_id, own_project
from pssa_core.readers.ids import listed_ids


class RemovalSerializer(serializers.Serializer[Any]):
    ids = text_list()
    upload = serializers.IntegerField(
        default=None, allow_null=True, help_text="Look for the ids in this upload alone."
    )


class RemovalsView(ApiView):
    @extend_schema(request=RemovalSerializer, responses={202: QueuedJobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Erase posts by id."""
        project = own_project(request, project_id)
        given = validated(RemovalSerializer, request)
        with as_refusal():
            ids = listed_ids(given["ids"])
        only_in = None
        if given["upload"] is not None:
            only_in = by_typed_id(project.uploads.all(), str(given["upload"]))
        return accepted(erasing.erase_at_once(project, ids, only_in))
