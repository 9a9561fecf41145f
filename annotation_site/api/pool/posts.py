"""Searching the pool."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.api.base import ApiView
from annotation_site.api.paging import PAGE, requested_page
from annotation_site.api.replies import utc_time
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.pool.posts import search_pool

_QUERY = OpenApiParameter("q", description="Words, an id or a domain.")


class PostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="source_id")
    text = serializers.CharField()
    domain = serializers.CharField(source="own_domain")
    created_at = utc_time(allow_null=True)


class PostPageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(source="paginator.count")
    pages = serializers.IntegerField(source="paginator.num_pages")
    results = PostSerializer(many=True, source="object_list")


class PostsView(ApiView):
    @extend_schema(parameters=[_QUERY, PAGE], responses=PostPageSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Search the pool."""
        found = search_pool(own_project(request, project_id), request.query_params.get(_QUERY.name, ""))
        return Response(PostPageSerializer(requested_page(request, found)).data)
