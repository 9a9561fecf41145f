"""Searching the opinions that were found in the pool."""

from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.api.form_fields import serializer_of
from annotation_site.api.paging import PAGE, requested_page
from annotation_site.api.replies import text_list
from annotation_site.models.learning import Source
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.results.opinion_search import Search
from annotation_site.queries.results.opinions import Opinions, unread_posts
from annotation_site.queries.results.volume import volume

SearchSerializer = serializer_of("SearchSerializer", Search.base_fields)


class OpinionSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()
    labels = text_list()
    score = serializers.FloatField()
    domain = serializers.CharField()
    created_at = serializers.DateTimeField(allow_null=True)
    source = serializers.ChoiceField(Source.values)  # type: ignore[assignment]
    disputed = serializers.BooleanField()


@extend_schema_field(
    {"type": "array", "prefixItems": [{"type": "string", "format": "date"}, {"type": "integer"}]}
)
class PeriodCountField(serializers.ReadOnlyField):
    """A pair of a period's first day and its number of opinions."""

    def to_representation(self, value: tuple[date, int]) -> tuple[str, int]:
        first_day, count = value
        return first_day.isoformat(), count


class VolumeSerializer(serializers.Serializer[Any]):
    unit = serializers.ChoiceField(["day", "week", "month", "year"])
    counts = serializers.ListField(child=PeriodCountField())
    undated = serializers.IntegerField()


class OpinionPageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    page = serializers.IntegerField()
    pages = serializers.IntegerField()
    results = OpinionSerializer(many=True)
    volume = VolumeSerializer()
    unread = serializers.IntegerField(help_text="The posts that the model has not read.")
    without_label = serializers.IntegerField(help_text="The model's finds that `label` cannot match.")


class OpinionsView(ApiView):
    @extend_schema(parameters=[SearchSerializer, PAGE], responses=OpinionPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Search the opinions found."""
        project = own_project(request, project_id)
        search = Search(request.query_params)
        everything = Opinions.of(project)
        found = search.among(everything)
        page = requested_page(request, found)
        reply = {
            "count": page.paginator.count,
            "page": page.number,
            "pages": page.paginator.num_pages,
            "results": page.object_list,
            "volume": volume(found.by_day()),
            "unread": unread_posts(project),
            "without_label": search.left_out_for_no_label(everything),
        }
        return Response(OpinionPageSerializer(reply).data)
