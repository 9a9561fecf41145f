"""A project's check items and practice items."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import checks
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer, text_list
from annotation_site.api.requests import validated
from annotation_site.models import Check
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.checks import checks_with_results, resting_checks


class CheckSerializer(RowSerializer[Check]):
    labels = text_list()

    class Meta:
        model = Check
        fields = ["id", "kind", "text", "labels", "explanation"]


class NewCheckSerializer(serializers.ModelSerializer[Check]):
    kind = serializers.ChoiceField([Check.Kind.CHECK.value, Check.Kind.PRACTICE.value], required=False)
    labels = text_list()

    class Meta:
        model = Check
        fields = ["kind", "text", "labels", "explanation"]


class KeptChecksSerializer(serializers.Serializer[Any]):
    keep = serializers.ListField(child=serializers.IntegerField())


class ChecksView(ApiView):
    @extend_schema(responses=CheckSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the check and practice items."""
        live = checks_with_results(own_project(request, project_id))
        return Response(CheckSerializer(live, many=True).data)

    @extend_schema(request=NewCheckSerializer, responses={201: CheckSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add a check or practice item."""
        project = own_project(request, project_id)
        check = checks.add_check(project, **validated(NewCheckSerializer, request))
        return Response(CheckSerializer(check).data, status=201)


class CheckView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, check_id: int) -> Response:
        """Retire a check or practice item."""
        project = own_project(request, project_id)
        checks.retire(project, [get_object_or_404(project.checks, pk=check_id).pk])
        return Response(status=204)


class RestingChecksView(ApiView):
    @extend_schema(responses=CheckSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the resting check and practice items."""
        resting = resting_checks(own_project(request, project_id))
        return Response(CheckSerializer(resting, many=True).data)

    @extend_schema(request=KeptChecksSerializer, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Keep some resting items, and retire the rest."""
        project = own_project(request, project_id)
        checks.keep(project, set(validated(KeptChecksSerializer, request)["keep"]))
        return Response(status=204)


class PromotionView(ApiView):
    @extend_schema(request=None, responses={201: CheckSerializer})
    def post(self, request: Request, project_id: int, item_id: int) -> Response:
        """Make a settled post a check item."""
        item = get_object_or_404(own_project(request, project_id).items, pk=item_id)
        return Response(CheckSerializer(checks.promote(item)).data, status=201)
