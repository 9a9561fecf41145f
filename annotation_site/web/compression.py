"""The middleware that compresses pages."""

from typing import Any

from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware


class PagesGZipMiddleware(GZipMiddleware):
    """The API's answers are too small to gain from it, and its files too large to wait for it."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        return response if request.path.startswith("/api/") else super().process_response(request, response)
