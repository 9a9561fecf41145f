"""Record who did what. The request is kept aside, so that no action has to pass its user on."""

from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

from annotation_site.models import AuditEntry

Action = AuditEntry.Action
_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


def record(project_id: int, action: Action, *, by_rule: bool = False, **details: object) -> None:
    request = _request.get()
    actor = request.user.get_username() if request and not by_rule else ""
    AuditEntry.objects.create(project_id=project_id, actor=actor, action=action, details=details)


def middleware(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_request(request: HttpRequest) -> HttpResponse:
        token = _request.set(request)
        try:
            return respond(request)
        finally:
            _request.reset(token)

    return with_request
