"""Reading a request's body, and the bodies that several calls take."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

JSON = "application/json"
MULTIPART = "multipart/form-data"


def validated(
    serializer_class: type[serializers.Serializer[Any]], request: Request, **options: Any
) -> dict[str, Any]:
    """Return the values in the request's body, or refuse the request."""
    serializer = serializer_class(data=request.data, **options)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class NameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=150)


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
