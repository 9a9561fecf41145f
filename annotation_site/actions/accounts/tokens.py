"""The issuing of tokens, to managers and to annotators. Only the hash of a token's secret is stored."""

import secrets

from django.contrib.auth.models import User

from annotation_site.models import Annotator, Link, Token


def new_secret() -> str:
    return secrets.token_hex(20)


def issue_token(
    *, manager: User | None = None, annotator: Annotator | None = None, link: Link | None = None
) -> str:
    secret = new_secret()
    Token.objects.create(digest=Token.digest_of(secret), manager=manager, annotator=annotator, link=link)
    return secret
