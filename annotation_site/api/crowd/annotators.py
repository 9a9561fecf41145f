"""A project's annotators, and a manager's decisions on them."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.crowd.annotators import invite, revoke
from annotation_site.actions.crowd.screening import DECISIONS
from annotation_site.api.base import ApiView
from annotation_site.api.replies import RowSerializer, with_values
from annotation_site.api.requests import NameSerializer, validated
from annotation_site.models import Annotator
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.annotators import annotator_records, listed_annotators
from annotation_site.web.addresses import work_link


class AnnotatorSerializer(RowSerializer[Annotator]):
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


class InvitedAnnotatorSerializer(AnnotatorSerializer):
    token = serializers.CharField()
    link = serializers.CharField()

    class Meta(AnnotatorSerializer.Meta):
        fields = [*AnnotatorSerializer.Meta.fields, "token", "link"]


class AnnotatorRecordSerializer(AnnotatorSerializer):
    seconds = serializers.FloatField(allow_null=True, help_text="The mean time that an answer takes.")
    checks = serializers.IntegerField()
    checks_right = serializers.IntegerField()
    agreement = serializers.FloatField(allow_null=True)

    class Meta(AnnotatorSerializer.Meta):
        fields = [*AnnotatorSerializer.Meta.fields, "seconds", "checks", "checks_right", "agreement"]


class AnnotatorsView(ApiView):
    @extend_schema(responses=AnnotatorRecordSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """List the annotators, with how each is doing."""
        records = annotator_records(own_project(request, project_id))
        rows = [with_values(record.annotator, **vars(record)) for record in records]
        return Response(AnnotatorRecordSerializer(rows, many=True).data)

    @extend_schema(request=NameSerializer, responses={201: InvitedAnnotatorSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Invite an annotator. The token and the link are shown only in this reply."""
        project = own_project(request, project_id)
        [(annotator, token)] = invite(project, [validated(NameSerializer, request)["name"]])
        reply = with_values(annotator, token=token, link=work_link(request, token))
        return Response(InvitedAnnotatorSerializer(reply).data, status=201)


class AnnotatorView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, annotator_id: int) -> Response:
        """Revoke an annotator's link, and keep their answers."""
        revoke(_own_annotator(request, project_id, annotator_id))
        return Response(status=204)


class DecisionView(ApiView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, project_id: int, annotator_id: int, name: str) -> Response:
        """Decide whether an annotator may work, or whether their answers count."""
        DECISIONS[name](_own_annotator(request, project_id, annotator_id))
        return Response(status=204)


def _own_annotator(request: Request, project_id: int, annotator_id: int) -> Annotator:
    return get_object_or_404(listed_annotators(own_project(request, project_id)), pk=annotator_id)
