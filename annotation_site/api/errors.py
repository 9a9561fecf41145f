"""Every API error is {"error": a sentence, "fields": {name: its messages}}."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.core.exceptions import ValidationError as Refusal
from django.http import Http404
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal | ValidationError):
        error = ValidationError(as_serializer_error(error))
    elif isinstance(error, Http404 | ObjectDoesNotExist):
        error = NotFound()
    response = exception_handler(error, context)
    if response is not None:
        fields = {name: list(_messages(detail)) for name, detail in response.data.items()}
        sentences = fields.pop("detail", []) + fields.pop("non_field_errors", [])
        sentences += [f"{name}: {message}" for name, messages in fields.items() for message in messages]
        response.data = {"error": " ".join(sentences), "fields": fields}
    return response


def _messages(detail: object) -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from (f"{key}: {message}" for message in _messages(inner))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _messages(inner)
    else:
        yield str(detail)
