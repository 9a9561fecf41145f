"""Batches of paid links, and the rehearsal of their job."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import hiring
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer, with_values
from annotation_site.api.requests import validated
from annotation_site.models import Batch
from annotation_site.queries.accounts.access import own_project
from annotation_site.web.addresses import batch_link, reachable_by_strangers, work_link


class BatchSerializer(RowSerializer[Batch]):
    completion_url = serializers.CharField(help_text="It is blank unless the platform is Prolific.")

    class Meta:
        model = Batch
        fields = ["id", "platform", "size", "completion_url", "quota", "price", "revoked"]


class NewBatchSerializer(serializers.ModelSerializer[Batch]):
    class Meta:
        model = Batch
        fields = ["platform", "size", "completion_url"]


class IssuedLinkSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    token = serializers.CharField()
    link = serializers.CharField()


class IssuedBatchSerializer(BatchSerializer):
    links = IssuedLinkSerializer(many=True, source="issued")
    reachable = serializers.BooleanField(help_text="Whether workers elsewhere seem able to open the links.")

    class Meta(BatchSerializer.Meta):
        fields = [*BatchSerializer.Meta.fields, "links", "reachable"]


class RehearsalSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    link = serializers.CharField()


class BatchesView(ApiView):
    @extend_schema(responses=BatchSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the batches of paid links."""
        return Response(BatchSerializer(own_project(request, project_id).batches.all(), many=True).data)

    @extend_schema(request=NewBatchSerializer, responses={201: IssuedBatchSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Issue paid links, which are shown only in this reply."""
        project = own_project(request, project_id)
        batch, secrets = hiring.issue_batch(project, **validated(NewBatchSerializer, request))
        issued = [
            {"name": name, "token": secret, "link": batch_link(request, batch, secret)}
            for name, secret in secrets
        ]
        reply = with_values(batch, issued=issued, reachable=reachable_by_strangers(request))
        return Response(IssuedBatchSerializer(reply).data, status=201)


class BatchView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, batch_id: int) -> Response:
        """Revoke a batch's unused links."""
        hiring.revoke_unused(get_object_or_404(own_project(request, project_id).batches, pk=batch_id))
        return Response(status=204)


class RehearsalView(ApiView):
    @extend_schema(request=None, responses={201: RehearsalSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a link that shows the job, and counts for nothing."""
        token = hiring.rehearse(own_project(request, project_id))
        reply = {"token": token, "link": work_link(request, token)}
        return Response(RehearsalSerializer(reply).data, status=201)
