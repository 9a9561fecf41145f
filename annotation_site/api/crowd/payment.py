"""Paid links, their cost, and their completion codes."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import hiring, paying
from annotation_site.api.serializers import validated
from annotation_site.models import Batch, Claim, CodeList, Link
from annotation_site.queries.accounts.access import code_list_by_typed_id, own_project
from annotation_site.queries.crowd import costs as figures
from annotation_site.queries.crowd import ledger
from annotation_site.web.addresses import batch_link, reachable_by_strangers, work_link
from pssa_core.crowd.codes import HandedIn
from pssa_core.crowd.verdicts import APPROVE, CHECK, REJECT, Reason


class BatchSerializer(serializers.ModelSerializer[Batch]):
    class Meta:
        model = Batch
        fields = ["id", "platform", "size", "completion_url", "quota", "price", "revoked"]
        read_only_fields = ["quota", "price", "revoked"]


class LinkSerializer(serializers.ModelSerializer[Link]):
    class Meta:
        model = Link
        exclude = ["code"]


class ClaimsSerializer(serializers.Serializer[Any]):
    codes = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)
    file = serializers.FileField(required=False)


class CodeListSerializer(serializers.ModelSerializer[CodeList]):
    class Meta:
        model = CodeList
        fields = ["id", "name", "created_at"]


class OverrulingSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField([APPROVE, REJECT], allow_blank=True)
    link = serializers.CharField(default="", allow_blank=True)


class LinkVerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField([APPROVE, REJECT])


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
    return Response(LinkSerializer(ledger.paid_links(own_project(request, project_id)), many=True).data)


@api_view(["POST", "DELETE"])
def link(request: Request, project_id: int, link_id: int) -> Response:
    project = own_project(request, project_id)
    links = ledger.paid_links(project)
    chosen = get_object_or_404(links, pk=link_id)
    if request.method == "POST":
        paying.overrule_link(chosen, **validated(LinkVerdictSerializer, request))
    else:
        hiring.revoke_links(project, links.filter(pk=chosen.pk))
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


@api_view(["GET", "POST"])
def payments(request: Request, project_id: int) -> Response:
    project = own_project(request, project_id)
    if request.method == "POST":
        checked = paying.check_codes(project, **validated(ClaimsSerializer, request))
        results = [_result(line, claim, checked.code_list) for line, claim in checked.rows]
    else:
        code_list = code_list_by_typed_id(project, request.query_params.get("list", ""))
        results = [ledger.as_row(claim, code_list) for claim in ledger.claims_in(project, code_list)]
    unclaimed = LinkSerializer(ledger.unclaimed_links(project), many=True)
    lists = CodeListSerializer(project.code_lists.all(), many=True)
    return Response({"results": results, "unclaimed": unclaimed.data, "lists": lists.data})


@api_view(["POST"])
def claim(request: Request, project_id: int, claim_id: int) -> Response:
    chosen = get_object_or_404(own_project(request, project_id).claims, pk=claim_id)
    return Response(ledger.as_row(paying.overrule(chosen, **validated(OverrulingSerializer, request))))


def _result(line: HandedIn, claim: Claim | None, code_list: CodeList) -> dict[str, Any]:
    """A row is answered as it was sent, with the verdict on the claim that it repeats."""
    corrected = dict.fromkeys(ledger.COLUMNS) | {"verdict": CHECK, "reason": Reason.CORRECTED}
    row = ledger.as_row(claim, code_list) if claim else corrected
    return row | {"line": line.line, "worker": line.worker, "task": line.task, "code": line.typed}
