"""Rulings on the items that the annotators left undecided."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.labelling import rulings
from annotation_site.api.base import ApiView
from annotation_site.api.replies import text_list
from annotation_site.api.requests import validated
from annotation_site.models import Assignment, Item
from annotation_site.queries.accounts.access import reviewed_project
from annotation_site.queries.labelling.review import items_to_review, ruled_items

_RULED = OpenApiParameter("ruled", enum=["1"], description="List the items that have a ruling instead.")


class FlagSerializer(serializers.Serializer[Any]):
    flag = serializers.ChoiceField(Assignment.Flag.values)
    comment = serializers.CharField()


class ReviewItemSerializer(serializers.Serializer[Any]):
    item = serializers.IntegerField()
    id = serializers.CharField(help_text="The post's id.")
    text = serializers.CharField()
    status = serializers.ChoiceField(Item.State.values)
    labels = text_list()
    votes = serializers.IntegerField()
    answers = serializers.ListField(child=text_list())
    flags = FlagSerializer(many=True)


class RulingSerializer(serializers.Serializer[Any]):
    labels = text_list(default=list)
    exclude = serializers.BooleanField(default=False)
    example = serializers.BooleanField(default=None, allow_null=True)
    first = serializers.BooleanField(default=False)


class ReviewView(ApiView):
    @extend_schema(parameters=[_RULED], responses=ReviewItemSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the items that are set aside, disputed or flagged."""
        project = reviewed_project(request, project_id)
        wants_ruled = request.query_params.get(_RULED.name) == "1"
        items = ruled_items(project) if wants_ruled else items_to_review(project)
        return Response(ReviewItemSerializer(list(map(_review_row, items)), many=True).data)


class RulingView(ApiView):
    @extend_schema(request=RulingSerializer, responses={204: None})
    def post(self, request: Request, project_id: int, item_id: int) -> Response:
        """Rule on an item."""
        item = get_object_or_404(reviewed_project(request, project_id).items, pk=item_id)
        rulings.rule(item, **validated(RulingSerializer, request))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, item_id: int) -> Response:
        """Undo a ruling."""
        rulings.undo(get_object_or_404(reviewed_project(request, project_id).items, pk=item_id))
        return Response(status=204)


def _review_row(item: Item) -> dict[str, object]:
    answers = item.assignments.all()
    return {
        "item": item.pk,
        "id": item.post.source_id,
        "text": item.post.text,
        "status": item.state,
        "labels": item.labels,
        "votes": item.votes,
        "answers": [answer.labels for answer in answers if answer.labels],
        "flags": [answer for answer in answers if answer.flag],
    }
