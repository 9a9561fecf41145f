"""What the paid crowd will cost, and what it has cost."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.costs import committed_yen, spending, still_needed


class NeedsSerializer(serializers.Serializer[Any]):
    answers = serializers.IntegerField()
    links = serializers.IntegerField()
    yen = serializers.IntegerField()


class SpendingSerializer(serializers.Serializer[Any]):
    """All figures are in yen."""

    yen = serializers.IntegerField()
    per_opinion = serializers.FloatField(allow_null=True)
    approved = serializers.IntegerField()
    waiting = serializers.IntegerField()
    most = serializers.IntegerField()


class CostsSerializer(serializers.Serializer[Any]):
    needed = NeedsSerializer()
    committed = serializers.IntegerField()
    spent = SpendingSerializer(allow_null=True)


class CostsView(ApiView):
    @extend_schema(responses=CostsSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Read the costs."""
        project = own_project(request, project_id)
        costs = {
            "needed": still_needed(project),
            "committed": committed_yen(project),
            "spent": spending(project),
        }
        return Response(CostsSerializer(costs).data)
