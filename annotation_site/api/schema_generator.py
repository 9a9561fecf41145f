"""The set-up of drf-spectacular, which makes the OpenAPI schema from the views and their serializers."""

import re
from functools import cache
from importlib.metadata import version
from typing import Any

from django.urls import resolve
from django.utils import translation
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema

from annotation_site.api.errors import ErrorSerializer
from annotation_site.api.requests import JSON


@cache
def openapi_schema() -> dict[str, Any]:
    with translation.override("en"):
        return dict(_Generator().get_schema(public=True))


class _CallInspector(AutoSchema):
    def get_operation(self, *arguments: Any) -> Any:
        """Add the one shape of all errors to the call's replies."""
        operation: Any = super().get_operation(*arguments)
        error = self.resolve_serializer(ErrorSerializer, "response")
        operation["responses"]["default"] = {
            "description": "An error",
            "content": {JSON: {"schema": error.ref}},
        }
        return operation

    def get_operation_id(self) -> str:
        """Return the method and the route's name, such as `get_job_file`."""
        route = resolve(re.sub(r"{\w+}", "1", self.path))
        return f"{self.method}_{route.url_name}".lower().replace("-", "_")

    def get_summary(self) -> str:
        return str(self.get_description().partition("\n")[0])


class _Generator(SchemaGenerator):
    """It gives the views their inspector, which as DEFAULT_SCHEMA_CLASS would be imported at every start."""

    def __init__(self) -> None:
        super().__init__(api_version=version("pssa"))
        self._call_inspector = _CallInspector()

    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        callback.cls.schema = self._call_inspector
        return super().create_view(callback, method, request)


class _TokenScheme(TokenScheme):
    target_class = "annotation_site.api.authentication.HashedTokenAuthentication"
    name = "token"
    priority = 1
