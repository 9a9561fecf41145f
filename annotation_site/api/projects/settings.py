"""Projects, their stages and their controls."""

from django.shortcuts import get_object_or_404
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.projects.control import CONTROLS
from annotation_site.actions.projects.deleting import delete_project
from annotation_site.actions.projects.settings import create_project, update_project
from annotation_site.actions.projects.stages import add_stage, delete_stage, update_stage
from annotation_site.api.serializers import (
    NewProjectSerializer,
    ProjectChangesSerializer,
    ProjectSerializer,
    StageSerializer,
    validated,
)
from annotation_site.queries.accounts.access import manager_of, own_project, own_projects


@api_view(["GET", "POST"])
def projects(request: Request) -> Response:
    if request.method == "POST":
        project = create_project(manager_of(request), **validated(NewProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)
    return Response(ProjectSerializer(own_projects(request).prefetch_related("stages"), many=True).data)


@api_view(["GET", "PATCH", "DELETE"])
def project(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "DELETE":
        delete_project(project, request.query_params.get("name", ""))
        return Response(status=204)
    if request.method == "PATCH":
        project = update_project(project, **validated(ProjectChangesSerializer, request))
    return Response(ProjectSerializer(project).data)


@api_view(["POST"])
def control(request: Request, project_id: int, name: str) -> Response:
    project = own_project(request, project_id)
    CONTROLS[name](project)
    project.refresh_from_db()
    return Response({"state": project.state})


@api_view(["POST"])
def stages(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    settings = validated(StageSerializer, request, partial=True, context={"project": project})
    return Response(StageSerializer(add_stage(project, **settings)).data, status=201)


@api_view(["PATCH", "DELETE"])
def stage(request: Request, project_id: int, stage_id: int) -> Response:
    project = own_project(request, project_id)
    stage = get_object_or_404(project.stages, pk=stage_id)
    if request.method == "DELETE":
        delete_stage(stage)
        return Response(status=204)
    settings = validated(StageSerializer, request, partial=True, context={"project": project})
    return Response(StageSerializer(update_stage(stage, **settings)).data)
