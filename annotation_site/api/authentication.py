"""Telling who calls from their token."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, Throttled
from rest_framework.request import Request

from annotation_site.models import Annotator
from annotation_site.queries.accounts.token_holders import annotator_with, manager_with
from annotation_site.web.rate_limits import too_many_wrong_links

_SECONDS_TO_WAIT = 60


class HashedTokenAuthentication(TokenAuthentication):
    """An annotator stays anonymous, so every endpoint refuses them unless it looks at `request.auth`."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        try:
            return super().authenticate(request)
        except AuthenticationFailed:
            if too_many_wrong_links(request):
                raise Throttled(_SECONDS_TO_WAIT) from None
            raise

    def authenticate_credentials(self, key: str) -> tuple[Any, Annotator | None]:
        if annotator := annotator_with(key):
            return AnonymousUser(), annotator
        if manager := manager_with(key):
            return manager, None
        raise AuthenticationFailed(_("The token is not valid."))
