"""Who may send how much. It is decided from a request's headers, before its body is read."""

import logging
from io import BytesIO
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request

from annotation_site.api.authentication import HashedTokenAuthentication
from annotation_site.storage import disk
from annotation_site.web import errors
from annotation_site.web.language import JapaneseFirstMiddleware

logger = logging.getLogger(__name__)

# A sign-in form and the usual call of the labelling page are far smaller, so they cost no look-up.
ANYBODYS_BYTES = 64 << 10
# For annotators and reviewers. 1,000 answers with comments of 500 emoji are 6 MB as escaped JSON.
LABELLERS_BYTES = 8 << 20


def allowance(environ: WSGIEnvironment, size: int) -> int | HttpResponse:
    """Return the most bytes that the sender may send, or the refusal if `size` is more than that."""
    request = _without_body(environ)
    close_old_connections()  # as Django does before each request
    try:
        limit = _limit_of(request)
    except AuthenticationFailed:
        return _refusal(request, 401, _("The token is not valid."))
    except Throttled:
        return errors.too_many_tries(request)
    except Exception:
        logger.exception("The sender of a large request could not be looked up")
        return errors.server_error(request)
    if limit is None:
        message = _("You are not signed in, or your sign-in has expired. Sign in, then send it again.")
        return _refusal(request, 401, message)
    if size > limit:
        return _refusal(request, 413, _("The request is too large."))
    return limit


def disk_is_full(environ: WSGIEnvironment) -> HttpResponse:
    return _refusal(_without_body(environ), 507, _(disk.FULL))


def _without_body(environ: WSGIEnvironment) -> HttpRequest:
    """Return the request with its session, and switch this thread to its language."""
    request = WSGIRequest({**environ, "wsgi.input": BytesIO(), "CONTENT_LENGTH": "0", "CONTENT_TYPE": ""})
    for middleware in (SessionMiddleware, JapaneseFirstMiddleware):
        middleware(lambda request: HttpResponse()).process_request(request)
    return request


def _limit_of(request: HttpRequest) -> int | None:
    """Return None for a stranger."""
    if by_token := HashedTokenAuthentication().authenticate(Request(request)):
        user = by_token[0]
    else:
        user = get_user(request)
        if not user.is_authenticated:
            return None
    # Every upload is to a project, so an account that manages none has nothing large to send.
    is_manager = user.is_authenticated and user.projects.exists()
    return settings.MAX_UPLOAD_BYTES if is_manager else LABELLERS_BYTES


def _refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    response = errors.error_reply(request, status, message)
    if status == 401:
        response["WWW-Authenticate"] = HashedTokenAuthentication.keyword
    return response
