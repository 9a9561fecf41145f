"""Reading a request's body, and the bodies that several calls take."""

from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.request import Request

JSON = "application/json"
MULTIPART = "multipart/form-data"


def validated(
    serializer_class: type[serializers.Serializer[Any]], request: Request, **options: Any
) -> dict[str, Any]:
    """Return the values in the request's body, or refuse the request."""
    serializer = serializer_class(data=request.data, **options)
    for field in serializer.fields.values():
        if isinstance(field, serializers.BooleanField):
            field.default_empty_html = empty  # DRF would take one that a form leaves out for false.
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class NameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=150)


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
