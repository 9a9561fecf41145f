"""The stages of the paper's plan."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.projects import rules
from annotation_site.actions.projects.stages import add_stage, delete_stage, update_stage
from annotation_site.api.base import ApiView
from annotation_site.api.form_fields import api_field
from annotation_site.api.replies import RowSerializer, text_list
from annotation_site.api.requests import validated
from annotation_site.models import Dictionary, Project, Stage
from annotation_site.queries.accounts.access import own_project

_SETTINGS = [
    "filters",
    "patterns",
    "dictionary",
    "parts_of_speech",
    "size",
    "combine",
    "matching",
    "min_length",
    "hit_weight",
    "miss_weight",
]


class OwnDictionaryField(serializers.PrimaryKeyRelatedField[Dictionary]):
    def get_queryset(self) -> Any:
        return self.context["project"].dictionaries.all()


class StageSettingsSerializer(serializers.ModelSerializer[Stage]):
    filters = api_field(rules.filters())
    patterns = api_field(rules.patterns())
    dictionary = OwnDictionaryField(allow_null=True, pk_field=serializers.IntegerField())
    parts_of_speech = api_field(rules.parts_of_speech())

    class Meta:
        model = Stage
        fields = _SETTINGS


class StageSerializer(RowSerializer[Stage]):
    filters = text_list()
    patterns = text_list()
    parts_of_speech = text_list()

    class Meta:
        model = Stage
        fields = ["id", *_SETTINGS]


class StagesView(ApiView):
    @extend_schema(request=StageSettingsSerializer(partial=True), responses={201: StageSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Add a stage. What is left out repeats the last stage."""
        project = own_project(request, project_id)
        stage = add_stage(project, **_given_settings(request, project))
        return Response(StageSerializer(stage).data, status=201)


class StageView(ApiView):
    @extend_schema(request=StageSettingsSerializer(partial=True), responses=StageSerializer)
    def patch(self, request: Request, project_id: int, stage_id: int) -> Response:
        """Change a stage."""
        project = own_project(request, project_id)
        stage = get_object_or_404(project.stages, pk=stage_id)
        stage = update_stage(stage, **_given_settings(request, project))
        return Response(StageSerializer(stage).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, stage_id: int) -> Response:
        """Delete a stage."""
        delete_stage(get_object_or_404(own_project(request, project_id).stages, pk=stage_id))
        return Response(status=204)


def _given_settings(request: Request, project: Project) -> dict[str, Any]:
    return validated(StageSettingsSerializer, request, partial=True, context={"project": project})
