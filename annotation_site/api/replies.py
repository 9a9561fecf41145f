"""The parts that the serializers of replies are built from."""

from copy import copy
from datetime import UTC
from typing import Any, TypeVar

from django.db.models import Model
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

_Row = TypeVar("_Row", bound=Model)


class RowSerializer(serializers.ModelSerializer[_Row]):
    # The schema would call a column optional if it has a default, although every reply has it.
    def build_field(self, *arguments: Any) -> Any:
        field_class, options = super().build_field(*arguments)
        options.pop("required", None)
        return field_class, options


def text_list(**options: Any) -> serializers.ListField:
    """Return a field for a list of strings, such as the names of labels."""
    return serializers.ListField(child=serializers.CharField(), **options)


def utc_time(**options: Any) -> serializers.DateTimeField:
    """Return a field for a time that is given in UTC, and not in the site's time zone."""
    return serializers.DateTimeField(default_timezone=UTC, **options)


def stored_json(shape: "serializers.Field[Any, Any, Any, Any]", **options: Any) -> serializers.JSONField:
    """Return a field that passes stored JSON on unchanged, and has `shape` in the schema.

    Reading it through `shape` would fail on what an earlier version stored without some field.
    """

    class StoredJSON(serializers.JSONField):
        pass

    extend_schema_field(shape)(StoredJSON)
    return StoredJSON(**options)


def with_values(row: Model, /, **values: object) -> Any:
    """Return a copy of the row that has these further values, for a reply that shows both side by side."""
    extended = copy(row)
    vars(extended).update(values)
    return extended
