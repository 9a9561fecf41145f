"""Rulings on what the annotators left undecided, and on doubtful check items."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import checks
from annotation_site.actions.labelling import rulings
from annotation_site.api.serializers import validated
from annotation_site.models import Assignment
from annotation_site.queries.accounts.access import reviewed_project
from annotation_site.queries.crowd.checks import checks_to_review
from annotation_site.queries.labelling.review import items_to_review, ruled_items


class RulingSerializer(serializers.Serializer[Any]):
    labels = serializers.ListField(child=serializers.CharField(), default=list)
    exclude = serializers.BooleanField(default=False)
    example = serializers.BooleanField(default=None, allow_null=True)
    first = serializers.BooleanField(default=False)


class CheckRulingSerializer(serializers.Serializer[Any]):
    keep = serializers.BooleanField()


@api_view(["GET"])
def review(request: Request, project_id: int) -> Response:
    project = reviewed_project(request, project_id)
    items = ruled_items(project) if request.query_params.get("ruled") == "1" else items_to_review(project)
    return Response(
        [
            {
                "item": item.pk,
                "id": item.post.source_id,
                "text": item.post.text,
                "status": item.state,
                "labels": item.labels,
                "votes": item.votes,
                "answers": [answer.labels for answer in item.assignments.all() if answer.labels],
                "flags": _flags(item.assignments.all()),
            }
            for item in items
        ]
    )


@api_view(["POST", "DELETE"])
def ruling(request: Request, project_id: int, item_id: int) -> Response:
    item = get_object_or_404(reviewed_project(request, project_id).items, pk=item_id)
    if request.method == "POST":
        rulings.rule(item, **validated(RulingSerializer, request))
    else:
        rulings.undo(item)
    return Response(status=204)


@api_view(["GET"])
def doubtful_checks(request: Request, project_id: int) -> Response:
    return Response(
        [
            {
                "id": check.pk,
                "text": check.text,
                "labels": check.labels,
                **check.tally._asdict(),
                "flags": _flags(check.flags),
            }
            for check in checks_to_review(reviewed_project(request, project_id))
        ]
    )


@api_view(["POST"])
def check_ruling(request: Request, project_id: int, check_id: int) -> Response:
    check = get_object_or_404(reviewed_project(request, project_id).checks, pk=check_id)
    checks.rule(check, **validated(CheckRulingSerializer, request))
    return Response(status=204)


def _flags(answers: list[Assignment]) -> list[dict[str, str]]:
    return [{"flag": each.flag, "comment": each.comment} for each in answers if each.flag]
