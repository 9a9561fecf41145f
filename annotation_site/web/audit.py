"""Tell the audit log whose request is being served."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from annotation_site.actions import audit


class ActorMiddleware:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # The name is read late, since the API finds its user only in the view.
        with audit.acting_as(lambda: request.user.get_username()):
            return self._respond(request)
