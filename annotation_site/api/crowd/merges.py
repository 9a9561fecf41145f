"""Annotators who are one person."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import merging
from annotation_site.api.serializers import validated
from annotation_site.models import Merge
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.ledger import same_workers, standing_merges


class MergeSerializer(serializers.ModelSerializer[Merge]):
    class Meta:
        model = Merge
        fields = ["id", "kept", "gone", "by_rule", "created_at"]


class PairSerializer(serializers.Serializer[Any]):
    annotators = serializers.ListField(
        child=serializers.IntegerField(max_value=2**62), min_length=2, max_length=2
    )
    preview = serializers.BooleanField(default=False)


@api_view(["GET", "POST"])
def merges(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "GET":
        proposed = [
            {"worker": each.worker, "annotators": [each.one.pk, each.other.pk]}
            for each in same_workers(project)
        ]
        return Response(
            {"proposed": proposed, "made": MergeSerializer(standing_merges(project), many=True).data}
        )
    asked = validated(PairSerializer, request)
    one, other = (get_object_or_404(project.annotators, pk=pk) for pk in asked["annotators"])
    effect = merging.effect_of_merging(one, other)
    made = None if asked["preview"] else merging.merge(one, other).pk
    return Response({"id": made, "before": effect.before._asdict(), "after": effect.after._asdict()})


@api_view(["DELETE"])
def merge(request: Request, project_id: int, merge_id: int) -> Response:
    merging.undo(get_object_or_404(own_project(request, project_id).merges, pk=merge_id))
    return Response(status=204)
