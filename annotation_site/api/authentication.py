from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation_site.models import Token
from annotation_site.queries.access import find_token


class HashedTokenAuthentication(TokenAuthentication):
    """An annotator stays anonymous, so every endpoint refuses them unless it looks at the token itself."""

    def authenticate_credentials(self, key: str) -> tuple[Any, Token]:
        token = find_token(key)
        if token is None or (token.manager and not token.manager.is_active):
            raise AuthenticationFailed(_("The token is not valid."))
        return token.manager or AnonymousUser(), token
