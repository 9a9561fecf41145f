"""A project's managers."""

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


class ManagerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="username")


class ManagerLinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    link = serializers.CharField(allow_null=True, help_text="It is null if the account existed already.")


class ManagersView(ApiView):
    @extend_schema(responses=ManagerSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the managers."""
        managers = own_project(request, project_id).managers.order_by("id")
        return Response(ManagerSerializer(managers, many=True).data)

    @extend_schema(request=NameSerializer, responses={201: ManagerLinkSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add a manager."""
        project = own_project(request, project_id)
        name = validated(NameSerializer, request)["name"]
        manager, path = team.add_manager(project, manager_of(request), name)
        reply = {"id": manager.pk, "link": path and public_link(request, path)}
        return Response(ManagerLinkSerializer(reply).data, status=201)


class ManagerView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, manager_id: int) -> Response:
        """Remove a manager."""
        project = own_project(request, project_id)
        team.remove_manager(project, get_object_or_404(project.managers, pk=manager_id))
        return Response(status=204)


class ManagerLinkView(ApiView):
    @extend_schema(request=None, responses={201: ManagerLinkSerializer})
    def post(self, request: Request, project_id: int, manager_id: int) -> Response:
        """Make a manager's sign-in link."""
        project = own_project(request, project_id)
        manager = get_object_or_404(project.managers, pk=manager_id)
        path = team.let_in(project, manager_of(request), manager)
        reply = {"id": manager.pk, "link": public_link(request, path)}
        return Response(ManagerLinkSerializer(reply).data, status=201)
