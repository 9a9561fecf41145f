"""Paid links, their cost, and their completion codes."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions import hiring
from annotation_site.actions.paying import reconcile
from annotation_site.api.serializers import validated
from annotation_site.links import batch_link, reachable_by_strangers, work_link
from annotation_site.models import Batch, Link
from annotation_site.queries import costs as figures
from annotation_site.queries.access import own_project


class BatchSerializer(serializers.ModelSerializer[Batch]):
    class Meta:
        model = Batch
        fields = ["id", "platform", "size", "completion_url", "quota", "price", "revoked"]
        read_only_fields = ["quota", "price", "revoked"]


class LinkSerializer(serializers.ModelSerializer[Link]):
    claim = serializers.DictField(allow_null=True)

    class Meta:
        model = Link
        exclude = ["code"]


class ClaimsSerializer(serializers.Serializer[Any]):
    codes = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    file = serializers.FileField(required=False)


@api_view(["GET", "POST"])
def batches(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "GET":
        return Response(BatchSerializer(project.batches.all(), many=True).data)
    batch, issued = hiring.issue_batch(project, **validated(BatchSerializer, request))
    links = [
        {"name": name, "token": secret, "link": batch_link(request, batch, secret)} for name, secret in issued
    ]
    return Response(
        {**BatchSerializer(batch).data, "links": links, "reachable": reachable_by_strangers(request)},
        status=201,
    )


@api_view(["DELETE"])
def batch(request: Request, project_id: int, batch_id: int) -> Response:
    hiring.revoke_unused(get_object_or_404(own_project(request, project_id).batches, pk=batch_id))
    return Response(status=204)


@api_view(["GET"])
def links(request: Request, project_id: int) -> Response:
    return Response(LinkSerializer(figures.paid_links(own_project(request, project_id)), many=True).data)


@api_view(["DELETE"])
def link(request: Request, project_id: int, link_id: int) -> Response:
    project = own_project(request, project_id)
    links = figures.paid_links(project)
    hiring.revoke_links(project, links.filter(pk=get_object_or_404(links, pk=link_id).pk))
    return Response(status=204)


@api_view(["POST"])
def rehearsal(request: Request, project_id: int) -> Response:
    token = hiring.rehearse(own_project(request, project_id))
    return Response({"token": token, "link": work_link(request, token)}, status=201)


@api_view(["GET"])
def costs(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    spent = figures.spending(project)
    needed = figures.still_needed(project)._asdict()
    return Response(
        {"needed": needed, "committed": figures.committed_yen(project), "spent": spent and asdict(spent)}
    )


@api_view(["POST"])
def payments(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    rows = reconcile(project, **validated(ClaimsSerializer, request)).rows
    return Response(
        {"results": rows, "unclaimed": LinkSerializer(figures.unclaimed_links(project), many=True).data}
    )
