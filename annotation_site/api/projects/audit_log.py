"""The log of who did what in a project."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.api.paging import PAGE, requested_page
from annotation_site.api.replies import RowSerializer, utc_time
from annotation_site.models import AuditEntry
from annotation_site.queries.accounts.access import own_project

LOG_PAGE_SIZE = 500


class LogEntrySerializer(RowSerializer[AuditEntry]):
    at = utc_time()
    details = serializers.DictField(help_text="Its fields depend on the action.")

    class Meta:
        model = AuditEntry
        fields = ["at", "actor", "action", "details"]


class LogPageSerializer(serializers.Serializer[Any]):
    pages = serializers.IntegerField(source="paginator.num_pages")
    results = LogEntrySerializer(many=True, source="object_list")


class LogView(ApiView):
    @extend_schema(parameters=[PAGE], responses=LogPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Read the audit log."""
        entries = own_project(request, project_id).audit_entries.all()
        return Response(LogPageSerializer(requested_page(request, entries, LOG_PAGE_SIZE)).data)
