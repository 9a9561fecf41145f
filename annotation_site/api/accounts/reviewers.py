"""A project's reviewers."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.accounts import team
from annotation_site.api.base import ApiView
from annotation_site.api.requests import NameSerializer, validated
from annotation_site.queries.accounts.access import manager_of, own_project
from annotation_site.web.addresses import public_link


class ReviewerLinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    link = serializers.CharField()


class ReviewersView(ApiView):
    @extend_schema(request=NameSerializer, responses={201: ReviewerLinkSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add a reviewer."""
        project = own_project(request, project_id)
        name = validated(NameSerializer, request)["name"]
        account, path = team.add_reviewer(project, manager_of(request), name)
        reply = {"id": account.reviewer.pk, "link": public_link(request, path)}
        return Response(ReviewerLinkSerializer(reply).data, status=201)


class ReviewerView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, reviewer_id: int) -> Response:
        """Delete a reviewer."""
        project = own_project(request, project_id)
        team.remove_reviewer(get_object_or_404(project.reviewers, pk=reviewer_id))
        return Response(status=204)
