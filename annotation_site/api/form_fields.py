"""Serializer fields that are made from form fields, so that a rule shared with the pages is stated once."""

from collections.abc import Mapping
from typing import Any

from django import forms
from rest_framework import serializers

from annotation_site.actions.projects.rules import ListField


def api_field(field: forms.Field, **options: Any) -> "serializers.Field[Any, Any, Any, Any]":
    """Return a serializer field that accepts the same values as the form field."""
    options = {"required": field.required, **options}
    may_be_empty = not field.required
    match field:
        case ListField():
            return serializers.ListField(child=api_field(field.element), allow_empty=may_be_empty, **options)
        case forms.MultipleChoiceField():
            choice = serializers.ChoiceField(_choice_values(field))
            return serializers.ListField(child=choice, allow_empty=may_be_empty, **options)
        case forms.ChoiceField():
            return serializers.ChoiceField(_choice_values(field), **options)
        case forms.CharField():
            return serializers.CharField(max_length=field.max_length, allow_blank=may_be_empty, **options)
        case forms.FloatField():  # It is a kind of IntegerField, so it must come first.
            return serializers.FloatField(validators=field.validators, **options)
        case forms.IntegerField():
            return serializers.IntegerField(validators=field.validators, **options)
        case forms.BooleanField():
            return serializers.BooleanField(**options)
        case forms.DateField():
            return serializers.DateField(**options)
    raise TypeError(f"No serializer field is known for a {type(field).__name__}.")


def serializer_of(
    name: str,
    fields: Mapping[str, forms.Field],
    base: type[serializers.Serializer[Any]] = serializers.Serializer,
) -> type[serializers.Serializer[Any]]:
    """Return a serializer that describes the fields of a form, for a call that the form itself reads."""
    return type(name, (base,), {key: api_field(field) for key, field in fields.items()})


def _choice_values(field: Any) -> list[str]:
    return [value for value, _title in field.choices]
