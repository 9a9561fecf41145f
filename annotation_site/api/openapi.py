"""Turns the table of calls into an OpenAPI schema."""

from functools import cache
from importlib.metadata import version
from typing import IO, Any

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import is_serializer, resolve_type_hint
from drf_spectacular.settings import patched_settings
from drf_spectacular.utils import OpenApiParameter

from annotation_site.api.authentication import HashedTokenAuthentication
from annotation_site.api.calls import CALLS, Call
from annotation_site.api.serializers import StageSerializer

_ERROR = {"error": str, "fields": dict[str, list[str]]}


@cache
def openapi_schema() -> dict[str, Any]:
    options = {
        "TITLE": "PSSA",
        "OAS_VERSION": "3.1.0",
        "VERSION": version("pssa"),
        "COMPONENT_SPLIT_REQUEST": True,
    }
    with patched_settings(options | {"POSTPROCESSING_HOOKS": [], "SCHEMA_PATH_PREFIX": "/api/"}):
        return dict(_Generator().get_schema(public=True))


class _Token(TokenScheme):
    target_class = HashedTokenAuthentication
    name = "token"
    priority = 1


class _Generator(SchemaGenerator):
    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        view = super().create_view(callback, method, request)
        view.schema = _Operation()
        return view


class _Operation(AutoSchema):
    @property
    def _call(self) -> Call:
        return CALLS[f"{self.method} {type(self.view).__name__}"]

    def get_operation_id(self) -> str:
        view = type(self.view).__name__
        shared_by_routes = view in ("control", "decision")
        return f"{self.method.lower()}_{self.path.split('/')[-2] if shared_by_routes else view}"

    def get_summary(self) -> str:
        return self._call.summary

    def get_description(self) -> str:
        return ""

    def get_override_parameters(self) -> list[Any]:
        return list(map(OpenApiParameter, self._call.query))

    def get_request_serializer(self) -> Any:
        if isinstance(body := self._call.body, dict):
            return {"multipart/form-data" if "file" in body else "application/json": _shaped(body)}
        # Without `partial`, a stage's fields would all be shown as required.
        return body and {"application/json": body(partial=body is StageSerializer)}

    def get_response_serializers(self) -> Any:
        call = self._call
        answer = call.answer[0] if self._is_list_view() else call.answer  # The library makes it an array.
        media_type = "*/*" if call.answer is IO else "application/json"
        error = {**_shaped(_ERROR), "required": list(_ERROR)}
        return {(call.status, media_type): answer and _shaped(answer), "default": error}

    def _is_list_view(self, serializer: Any = None) -> bool:
        return isinstance(self._call.answer, list)


def _shaped(shape: Any) -> Any:
    if isinstance(shape, dict):
        return {"type": "object", "properties": {name: _shaped(inner) for name, inner in shape.items()}}
    if isinstance(shape, list):
        return {"type": "array", "items": _shaped(shape[0])}
    if shape is IO:
        return {"type": "string", "format": "binary"}
    return shape if is_serializer(shape) else resolve_type_hint(shape)
