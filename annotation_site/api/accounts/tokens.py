"""The caller's own API tokens."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.accounts.tokens import issue_token
from annotation_site.api.base import ApiView
from annotation_site.api.replies import utc_time
from annotation_site.models import Token
from annotation_site.queries.accounts.access import manager_of, own_tokens


class TokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    created_at = utc_time()


class IssuedTokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    token = serializers.CharField()


class TokensView(ApiView):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List your tokens."""
        return Response(TokenSerializer(own_tokens(request), many=True).data)

    @extend_schema(request=None, responses={201: IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Create a token, which is shown only in this reply."""
        secret = issue_token(manager=manager_of(request))
        token = own_tokens(request).get(digest=Token.digest_of(secret))
        return Response(IssuedTokenSerializer({"id": token.pk, "token": secret}).data, status=201)


class TokenView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        get_object_or_404(own_tokens(request), pk=token_id).delete()
        return Response(status=204)
