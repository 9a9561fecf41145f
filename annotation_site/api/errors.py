"""Every API error is {"error": a sentence, "fields": {name: its messages}}."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.core.exceptions import ValidationError as Refusal
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.api.replies import text_list
from annotation_site.queries.results.opinion_search import Search


class ErrorSerializer(serializers.Serializer[Any]):
    error = serializers.CharField()
    fields = serializers.DictField(child=text_list())  # type: ignore[assignment]


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal | ValidationError):
        error = ValidationError(serializers.as_serializer_error(error))
    elif isinstance(error, Http404 | ObjectDoesNotExist):
        error = NotFound(_("It was not found."))
    response = exception_handler(error, context)
    if response is not None:
        fields = {name: list(_messages(detail)) for name, detail in response.data.items()}
        sentences = fields.pop("detail", []) + fields.pop("non_field_errors", [])
        sentences += [_sentence(name, message) for name, messages in fields.items() for message in messages]
        response.data = ErrorSerializer({"error": " ".join(sentences), "fields": fields}).data
    return response


def _sentence(field: str, message: str) -> str:
    """Return the message with its field's title. Pages show it too, so the title is theirs."""
    if field == "file":  # Those messages say by themselves that they are about the file.
        return message
    titles = {name: each.label for form in (ImportForm, Search) for name, each in form.base_fields.items()}
    title = {**titles, "labels": _("Labels")}.get(field) or field
    return _("Check “%(field)s”. %(message)s") % {"field": title, "message": message}


def _messages(detail: object) -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from (f"{key}: {message}" for message in _messages(inner))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _messages(inner)
    else:
        yield str(detail)
