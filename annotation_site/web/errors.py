"""The replies for what goes wrong outside a view, as a page or in the API's shape."""

import sys

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation_site.storage import disk
from annotation_site.storage.errors import AWAY, StorageError


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_reply(request, 400, _("The request is too large."))
    return error_reply(
        request, 400, _("The request cannot be read, or names an address that is not this site's.")
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_reply(request, 403, _("Your account cannot do this."))


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_reply(request, 403, _("The page was out of date. Go back, reload it, and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_reply(request, 404, _("Page not found"))


def already_sent(request: HttpRequest) -> HttpResponse:
    message = _(
        "This form was sent twice, and was carried out once. If you did not get its links or its token, "
        "go back, revoke them and make new ones."
    )
    return error_reply(request, 409, message)


def too_many_tries(request: HttpRequest) -> HttpResponse:
    return error_reply(request, 429, _("Too many tries have failed. Wait a few minutes, then try again."))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if disk.is_full(error):
        return error_reply(request, 507, _(disk.FULL))
    if isinstance(error, StorageError):
        return error_reply(request, 503, _(AWAY))
    if isinstance(error, OperationalError | InterfaceError):
        return error_reply(request, 503, _("The database is not answering. Try again in a moment."))
    return error_reply(
        request, 500, _("Try again in a moment. If it keeps happening, the server's log has the details.")
    )


def error_reply(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": message, "fields": {}}, status=status)
    # The page gets no request, since the session's database may be what has failed.
    context = {"message": message, "status": status, "request": None, "messages": []}
    return render(None, "error.html", context, status=status)
