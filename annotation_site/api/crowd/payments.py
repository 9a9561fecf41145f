"""Completion codes, and the ledger of the claims to be paid."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd import paying
from annotation_site.api.base import ApiView
from annotation_site.api.crowd.links import LinkSerializer
from annotation_site.api.replies import RowSerializer
from annotation_site.api.requests import JSON, MULTIPART, validated
from annotation_site.models import Claim, CodeList, Project
from annotation_site.queries.accounts.access import code_list_by_typed_id, own_project
from annotation_site.queries.crowd import ledger
from pssa_core.crowd.codes import HandedIn
from pssa_core.crowd.verdicts import APPROVE, CHECK, REJECT, Reason

CODE_LIST = OpenApiParameter("list", int, description="The id of one list of codes.")


class PastedCodesSerializer(serializers.Serializer[Any]):
    codes = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False)


class CodesSerializer(PastedCodesSerializer):
    file = serializers.FileField(required=False)


class OverrulingSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField([APPROVE, REJECT], allow_blank=True)
    link = serializers.CharField(default="", allow_blank=True)


class LedgerRowSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(allow_null=True)
    worker = serializers.CharField()
    task = serializers.CharField()
    code = serializers.CharField()
    verdict = serializers.ChoiceField(
        [APPROVE, REJECT, CHECK],
        allow_blank=True,
        help_text="It is blank once the decision on an unclaimed link is undone.",
    )
    reason = serializers.ChoiceField([reason.value for reason in Reason], allow_blank=True)
    annotator = serializers.CharField(allow_null=True)
    link = serializers.CharField(allow_null=True)
    done = serializers.IntegerField(allow_null=True)
    quota = serializers.IntegerField(allow_null=True)
    yen = serializers.IntegerField(allow_null=True)
    approved_at = serializers.DateTimeField(allow_null=True)
    likely_code = serializers.CharField(allow_null=True)
    list = serializers.IntegerField(allow_null=True)
    id = serializers.IntegerField(allow_null=True)
    name = serializers.CharField(allow_null=True)


class CodeListSerializer(RowSerializer[CodeList]):
    class Meta:
        model = CodeList
        fields = ["id", "name", "created_at"]


class LedgerSerializer(serializers.Serializer[Any]):
    results = LedgerRowSerializer(many=True)
    unclaimed = LinkSerializer(many=True)
    lists = CodeListSerializer(many=True)


class PaymentsView(ApiView):
    @extend_schema(parameters=[CODE_LIST], responses=LedgerSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Read the ledger."""
        project = own_project(request, project_id)
        code_list = code_list_by_typed_id(project, request.query_params.get(CODE_LIST.name, ""))
        rows = [ledger.as_row(claim, code_list) for claim in ledger.claims_in(project, code_list)]
        return _ledger_reply(project, rows)

    @extend_schema(
        request={JSON: PastedCodesSerializer, MULTIPART: CodesSerializer}, responses=LedgerSerializer
    )
    def post(self, request: Request, project_id: int) -> Response:
        """Check completion codes."""
        project = own_project(request, project_id)
        checked = paying.check_codes(project, **validated(CodesSerializer, request))
        rows = [_row_as_sent(line, claim, checked.code_list) for line, claim in checked.rows]
        return _ledger_reply(project, rows)


class ClaimView(ApiView):
    @extend_schema(request=OverrulingSerializer, responses=LedgerRowSerializer)
    def post(self, request: Request, project_id: int, claim_id: int) -> Response:
        """Overrule a verdict, or undo that with a blank one."""
        claim = get_object_or_404(own_project(request, project_id).claims, pk=claim_id)
        claim = paying.overrule(claim, **validated(OverrulingSerializer, request))
        return Response(LedgerRowSerializer(ledger.as_row(claim)).data)


def _ledger_reply(project: Project, rows: list[dict[str, Any]]) -> Response:
    reply = {"results": rows, "unclaimed": ledger.unclaimed_links(project), "lists": project.code_lists.all()}
    return Response(LedgerSerializer(reply).data)


def _row_as_sent(line: HandedIn, claim: Claim | None, code_list: CodeList) -> dict[str, Any]:
    """Return the row as it was sent, with the verdict on the claim that it repeats."""
    corrected = dict.fromkeys(ledger.COLUMNS) | {"verdict": CHECK, "reason": Reason.CORRECTED}
    row = ledger.as_row(claim, code_list) if claim else corrected
    return row | {"line": line.line, "worker": line.worker, "task": line.task, "code": line.typed}
