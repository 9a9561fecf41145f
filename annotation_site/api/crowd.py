"""Annotators, and rulings on what they left undecided."""

from django.shortcuts import get_object_or_404
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.people import invite, revoke
from annotation_site.actions.rulings import rule
from annotation_site.api.serializers import AnnotatorSerializer, RulingSerializer, validated
from annotation_site.links import work_link
from annotation_site.queries.access import own_project
from annotation_site.queries.review import items_to_review


@api_view(["GET", "POST"])
def annotators(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        [(annotator, token)] = invite(project, [validated(AnnotatorSerializer, request)["name"]])
        details = {**AnnotatorSerializer(annotator).data, "token": token, "link": work_link(request, token)}
        return Response(details, status=201)
    return Response(AnnotatorSerializer(project.annotators.all(), many=True).data)


@api_view(["DELETE"])
def annotator(request: Request, project_id: int, annotator_id: int) -> Response:
    revoke(get_object_or_404(own_project(request, project_id).annotators, pk=annotator_id))
    return Response(status=204)


@api_view(["GET"])
def review(request: Request, project_id: int) -> Response:
    return Response(
        [
            {
                "item": item.pk,
                "id": item.post.source_id,
                "text": item.post.text,
                "status": item.state,
                "labels": item.labels,
                "answers": [answer.labels for answer in item.assignments.all() if answer.labels],
            }
            for item in items_to_review(own_project(request, project_id))
        ]
    )


@api_view(["POST"])
def ruling(request: Request, project_id: int, item_id: int) -> Response:
    item = get_object_or_404(own_project(request, project_id).items, pk=item_id)
    rule(item, validated(RulingSerializer, request)["labels"])
    return Response(status=204)
