"""Creating, reading, changing and deleting projects."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.projects.deleting import delete_project
from annotation_site.actions.projects.settings import create_project, update_project
from annotation_site.api.base import ApiView
from annotation_site.api.projects.settings_serializers import (
    NewProjectSerializer,
    ProjectChangesSerializer,
    ProjectSerializer,
)
from annotation_site.api.requests import validated
from annotation_site.queries.accounts.access import manager_of, own_project, own_projects

_NAME = OpenApiParameter("name", required=True, description="The project's name, as a confirmation.")


class ProjectsView(ApiView):
    @extend_schema(responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List your projects."""
        return Response(ProjectSerializer(own_projects(request).prefetch_related("stages"), many=True).data)

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project."""
        project = create_project(manager_of(request), **validated(NewProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)


class ProjectView(ApiView):
    @extend_schema(responses=ProjectSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Read a project."""
        return Response(ProjectSerializer(own_project(request, project_id)).data)

    @extend_schema(request=ProjectChangesSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change settings."""
        project = own_project(request, project_id)
        project = update_project(project, **validated(ProjectChangesSerializer, request))
        return Response(ProjectSerializer(project).data)

    @extend_schema(parameters=[_NAME], responses={204: None})
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a project for good."""
        delete_project(own_project(request, project_id), request.query_params.get(_NAME.name, ""))
        return Response(status=204)
