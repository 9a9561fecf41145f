"""Annotators, their quality, and the audit log."""

from dataclasses import asdict
from typing import Any

from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import checks as check_actions
from annotation_site.actions.crowd.annotators import invite, revoke
from annotation_site.actions.crowd.screening import DECISIONS
from annotation_site.api.serializers import NameSerializer, validated
from annotation_site.models import Annotator, Check
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.agreement import FirstAnswers
from annotation_site.queries.crowd.annotators import annotator_records, listed_annotators
from annotation_site.queries.crowd.checks import checks_with_results, resting_checks
from annotation_site.web.addresses import work_link

LOG_PAGE_SIZE = 500


class AnnotatorSerializer(serializers.ModelSerializer[Annotator]):
    class Meta:
        model = Annotator
        fields = [
            "id",
            "name",
            "pseudonym",
            "revoked",
            "answer_count",
            "seen_at",
            "qualified",
            "suspension",
            "discarded",
        ]


class KeepSerializer(serializers.Serializer[Any]):
    keep = serializers.ListField(child=serializers.IntegerField())


class CheckSerializer(serializers.ModelSerializer[Check]):
    kind = serializers.ChoiceField([Check.Kind.CHECK, Check.Kind.PRACTICE], required=False)
    labels = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Check
        fields = ["id", "kind", "text", "labels", "explanation"]


@api_view(["GET", "POST"])
def annotators(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        [(annotator, token)] = invite(project, [validated(NameSerializer, request)["name"]])
        details = {**AnnotatorSerializer(annotator).data, "token": token, "link": work_link(request, token)}
        return Response(details, status=201)
    rows = [dict(vars(record)) for record in annotator_records(project)]
    return Response([{**AnnotatorSerializer(row.pop("annotator")).data, **row} for row in rows])


@api_view(["DELETE"])
def annotator(request: Request, project_id: int, annotator_id: int) -> Response:
    revoke(get_object_or_404(listed_annotators(own_project(request, project_id)), pk=annotator_id))
    return Response(status=204)


@api_view(["POST"])
def decision(request: Request, project_id: int, annotator_id: int, name: str) -> Response:
    DECISIONS[name](get_object_or_404(listed_annotators(own_project(request, project_id)), pk=annotator_id))
    return Response(status=204)


@api_view(["GET"])
def agreement(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    names, rows = project.label_set.names, FirstAnswers(project).by_block()
    return Response([{**asdict(row), "labels": dict(zip(names, row.labels, strict=True))} for row in rows])


@api_view(["GET", "POST"])
def checks(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        return Response(
            CheckSerializer(check_actions.add_check(project, **validated(CheckSerializer, request))).data,
            status=201,
        )
    return Response(CheckSerializer(checks_with_results(project), many=True).data)


@api_view(["GET", "POST"])
def resting(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        check_actions.keep(project, set(validated(KeepSerializer, request)["keep"]))
        return Response(status=204)
    return Response(CheckSerializer(resting_checks(project), many=True).data)


@api_view(["DELETE"])
def check(request: Request, project_id: int, check_id: int) -> Response:
    project = own_project(request, project_id)
    check_actions.retire(project, [get_object_or_404(project.checks, pk=check_id).pk])
    return Response(status=204)


@api_view(["POST"])
def promote(request: Request, project_id: int, item_id: int) -> Response:
    item = get_object_or_404(own_project(request, project_id).items, pk=item_id)
    return Response(CheckSerializer(check_actions.promote(item)).data, status=201)


@api_view(["GET"])
def log(request: Request, project_id: int) -> Response:
    entries = own_project(request, project_id).audit_entries.values("at", "actor", "action", "details")
    page = Paginator(entries, LOG_PAGE_SIZE).get_page(request.query_params.get("page"))
    return Response({"pages": page.paginator.num_pages, "results": list(page)})
