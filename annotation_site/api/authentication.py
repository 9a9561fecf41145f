from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation_site.models import Annotator
from annotation_site.queries.access import annotator_with, manager_with


class HashedTokenAuthentication(TokenAuthentication):
    """An annotator stays anonymous, so every endpoint refuses them unless it looks at `request.auth`."""

    def authenticate_credentials(self, key: str) -> tuple[Any, Annotator | None]:
        if annotator := annotator_with(key):
            return AnonymousUser(), annotator
        if manager := manager_with(key):
            return manager, None
        raise AuthenticationFailed(_("The token is not valid."))
