"""The query parameter `page`, for the calls that answer with long lists."""

from typing import Any

from django.core.paginator import Page, Paginator
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

PAGE_SIZE = 100
PAGE = OpenApiParameter("page", int, description="The first page is 1. One past the end gives the last.")


def requested_page(request: Request, rows: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.query_params.get(PAGE.name))
