"""Rulings on the check items that were flagged, or that most people fail."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import checks
from annotation_site.api.base import ApiView
from annotation_site.api.labelling.review import FlagSerializer
from annotation_site.api.replies import text_list
from annotation_site.api.requests import validated
from annotation_site.queries.accounts.access import reviewed_project
from annotation_site.queries.crowd.checks import checks_to_review


class DoubtfulCheckSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    text = serializers.CharField()
    labels = text_list()
    right = serializers.IntegerField(source="tally.right")
    answers = serializers.IntegerField(source="tally.answers")
    flags = FlagSerializer(many=True)


class CheckRulingSerializer(serializers.Serializer[Any]):
    keep = serializers.BooleanField()


class DoubtfulChecksView(ApiView):
    @extend_schema(responses=DoubtfulCheckSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the check items to review."""
        doubtful = checks_to_review(reviewed_project(request, project_id))
        return Response(DoubtfulCheckSerializer(doubtful, many=True).data)


class CheckRulingView(ApiView):
    @extend_schema(request=CheckRulingSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, check_id: int) -> Response:
        """Keep or retire a check item that is under review."""
        check = get_object_or_404(reviewed_project(request, project_id).checks, pk=check_id)
        checks.rule(check, **validated(CheckRulingSerializer, request))
        return Response(status=204)
