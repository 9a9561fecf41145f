"""The middleware that chooses a request's language."""

from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware


class JapaneseFirstMiddleware(LocaleMiddleware):
    """Pages are Japanese until the user switches, since all users read Japanese posts.

    The API follows Accept-Language.
    """

    def process_request(self, request: HttpRequest) -> None:
        if not request.path.startswith("/api/"):
            request.META.pop("HTTP_ACCEPT_LANGUAGE", None)
        super().process_request(request)
