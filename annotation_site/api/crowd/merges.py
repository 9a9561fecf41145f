"""Merges of annotators who are one person."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import merging
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer
from annotation_site.api.requests import validated
from annotation_site.models import Merge
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.ledger import same_workers, standing_merges

_LARGEST_ID = 2**62  # The databases cannot look up a much larger number.


class MergeSerializer(RowSerializer[Merge]):
    class Meta:
        model = Merge
        fields = ["id", "kept", "gone", "by_rule", "created_at"]


class ProposedMergeSerializer(serializers.Serializer[Any]):
    worker = serializers.CharField()
    annotators = serializers.ListField(child=serializers.IntegerField())


class MergesSerializer(serializers.Serializer[Any]):
    proposed = ProposedMergeSerializer(many=True)
    made = MergeSerializer(many=True)


class NewMergeSerializer(serializers.Serializer[Any]):
    annotators = serializers.ListField(
        child=serializers.IntegerField(max_value=_LARGEST_ID), min_length=2, max_length=2
    )
    preview = serializers.BooleanField(default=False)


class MergeFiguresSerializer(serializers.Serializer[Any]):
    labelled = serializers.IntegerField()
    answers = serializers.IntegerField()


class MergeEffectSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="It is null for a preview.")
    before = MergeFiguresSerializer()
    after = MergeFiguresSerializer()


class MergesView(ApiView):
    @extend_schema(responses=MergesSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """List the merges that are proposed, and those that were made."""
        project = own_project(request, project_id)
        proposed = [
            {"worker": pair.worker, "annotators": [pair.one.pk, pair.other.pk]}
            for pair in same_workers(project)
        ]
        return Response(MergesSerializer({"proposed": proposed, "made": standing_merges(project)}).data)

    @extend_schema(request=NewMergeSerializer, responses=MergeEffectSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Merge two annotators, or preview the effect."""
        project = own_project(request, project_id)
        asked = validated(NewMergeSerializer, request)
        one, other = (get_object_or_404(project.annotators, pk=pk) for pk in asked["annotators"])
        effect = merging.effect_of_merging(one, other)
        merge_id = None if asked["preview"] else merging.merge(one, other).pk
        reply = {"id": merge_id, "before": effect.before, "after": effect.after}
        return Response(MergeEffectSerializer(reply).data)


class MergeView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, merge_id: int) -> Response:
        """Undo a merge."""
        merging.undo(get_object_or_404(own_project(request, project_id).merges, pk=merge_id))
        return Response(status=204)
