"""How far the annotators agree."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.agreement import FirstAnswers


class AgreementSerializer(serializers.Serializer[Any]):
    block = serializers.IntegerField(
        allow_null=True, help_text="It is null for all answers, and 0 for the evaluation sample."
    )
    rare = serializers.FloatField(allow_null=True)
    labels = serializers.DictField(child=serializers.FloatField(allow_null=True))


class AgreementView(ApiView):
    @extend_schema(responses=AgreementSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """Read Krippendorff's alpha for the rare class and for each label, by block."""
        project = own_project(request, project_id)
        names = project.label_set.names
        rows = [
            {
                "block": 0 if alphas.is_evaluation_sample else alphas.block,
                "rare": alphas.rare,
                "labels": dict(zip(names, alphas.labels, strict=True)),
            }
            for alphas in FirstAnswers(project).by_block()
        ]
        return Response(AgreementSerializer(rows, many=True).data)
