"""The issuing of tokens, to managers and to annotators. Only the hash of a token's secret is stored."""

import secrets

from django.contrib.auth.models import User

from annotation_site.models import Annotator, Link, Token

_SECRET_BYTES = 20  # Addresses and logs are searched for the 40 digits that these make.


def new_secret() -> str:
    return secrets.token_hex(_SECRET_BYTES)


def issue_token(
    *, manager: User | None = None, annotator: Annotator | None = None, link: Link | None = None
) -> str:
    """Return the new token's secret, which cannot be read again."""
    secret = new_secret()
    Token.objects.create(digest=Token.digest_of(secret), manager=manager, annotator=annotator, link=link)
    return secret
