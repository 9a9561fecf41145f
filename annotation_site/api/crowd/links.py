"""Single paid links."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import hiring, paying
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer
from annotation_site.api.requests import validated
from annotation_site.models import Link
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.ledger import paid_links
from pssa_core.crowd.verdicts import APPROVE, REJECT


class LinkSerializer(RowSerializer[Link]):
    class Meta:
        model = Link
        fields = [
            "id",
            "name",
            "quota",
            "done",
            "opened_at",
            "closed_at",
            "seen_at",
            "revoked",
            "submission",
            "batch",
            "annotator",
        ]


class LinkVerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField([APPROVE, REJECT])


class LinksView(ApiView):
    @extend_schema(responses=LinkSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the paid links."""
        return Response(LinkSerializer(paid_links(own_project(request, project_id)), many=True).data)


class LinkView(ApiView):
    @extend_schema(request=LinkVerdictSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, link_id: int) -> Response:
        """Decide on a link whose code nobody has handed in."""
        link = get_object_or_404(paid_links(own_project(request, project_id)), pk=link_id)
        paying.overrule_link(link, **validated(LinkVerdictSerializer, request))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, link_id: int) -> Response:
        """Revoke a paid link."""
        project = own_project(request, project_id)
        link = get_object_or_404(paid_links(project), pk=link_id)
        hiring.revoke_links(project, paid_links(project).filter(pk=link.pk))
        return Response(status=204)
