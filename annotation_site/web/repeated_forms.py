"""A form that is sent twice in a row, as by a double click, is carried out once.

The pages' script stops most repeats. This stops the rest, for every form.
"""

from collections.abc import Callable
from contextlib import suppress

from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from annotation_site.actions.accounts import submissions
from annotation_site.queries.accounts.access import manager_of
from annotation_site.web.errors import already_sent

_SECRET_ADDRESSES = ("/work/", "/join/")  # They must not be stored, and to be sent there twice does no harm.


class OnceMiddleware:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_a_users_form(request):
            return self._respond(request)
        user = manager_of(request)
        digest = _digest(request)
        if not submissions.begin(user, digest) and (first := submissions.outcome(user, digest)):
            return HttpResponseRedirect(first.location) if first.location else already_sent(request)
        response = self._respond(request)
        with suppress(Error):  # The work is done, and its reply must not be lost.
            if _can_be_repeated(response):
                submissions.forget(user, digest)
            else:
                submissions.end(user, digest, response.get("Location", ""))
        return response


def _is_a_users_form(request: HttpRequest) -> bool:
    is_for_a_page = request.method == "POST" and not request.path.startswith("/api/")
    return is_for_a_page and request.user.is_authenticated and "csrfmiddlewaretoken" in request.POST


def _can_be_repeated(response: HttpResponse) -> bool:
    """A form that is shown again has changed nothing, unless its page is never cached: that has a secret."""
    if location := response.get("Location"):
        return location.startswith(_SECRET_ADDRESSES)
    return response.status_code != 200 or "no-store" not in response.get("Cache-Control", "")


def _digest(request: HttpRequest) -> str:
    """The CSRF token is spelled differently in every page that is served, so it tells the pages apart."""
    files = [(file.name, file.size) for _, own in request.FILES.lists() for file in own]
    content = ascii([request.path, list(request.POST.lists()), files])
    return salted_hmac(__name__, content, algorithm="sha256").hexdigest()
