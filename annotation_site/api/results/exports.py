"""Downloads of a project's tables, and of its labels in other tools' formats."""

from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse, HttpResponseBase, QueryDict, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from annotation_site.actions import audit
from annotation_site.api.base import ApiView
from annotation_site.api.crowd.payments import CODE_LIST
from annotation_site.api.results.opinions import SearchSerializer
from annotation_site.models import Project
from annotation_site.queries.accounts.access import code_list_by_typed_id, own_project
from annotation_site.queries.results import exports, tool_formats
from annotation_site.queries.results.opinion_search import Search
from annotation_site.queries.results.opinions import Opinions
from pssa_core.writers import write_csv, write_jsonl, write_xlsx

_NAMES = OpenApiParameter("names", enum=["1"], description="Name the annotators in `answers`.")
_UPLOAD = OpenApiParameter("upload", int, description="The id of the upload whose `dropped` rows are wanted.")

_MEDIA_TYPES = {"jsonl": "application/jsonl", "json": "application/json", "csv": "text/csv"}
_TEXT_WRITERS = {"jsonl": write_jsonl, "csv": write_csv}
_TABLES: dict[str, Callable[[Project, QueryDict], exports.Table]] = {
    "posts": lambda project, query: exports.posts(project),
    "labels": lambda project, query: exports.labels(project),
    "answers": lambda project, query: exports.answers(project, names=_wants_names(query)),
    "dropped": lambda project, query: exports.dropped(project, query.get(_UPLOAD.name, "")),
    "payments": lambda project, query: exports.payments(
        project, code_list_by_typed_id(project, query.get(CODE_LIST.name, ""))
    ),
    "opinions": lambda project, query: Search(query).among(Opinions.of(project)).table(),
}
_FOR_TOOLS = {
    "doccano.jsonl": tool_formats.doccano,
    "label-studio.json": tool_formats.label_studio,
    "crowd-kit.csv": tool_formats.crowd_kit,
}
_ARCHIVES = {"huggingface.zip": tool_formats.hugging_face, "release.zip": tool_formats.ids_only}

_TABLE_NAMES = [*_TABLES, *(name.partition(".")[0] for name in [*_FOR_TOOLS, *_ARCHIVES])]
_TABLE = OpenApiParameter("table", location="path", enum=_TABLE_NAMES)
_EXTENSION = OpenApiParameter("extension", location="path", enum=[*_MEDIA_TYPES, "xlsx", "zip"])


class ExportView(ApiView):
    @extend_schema(
        parameters=[_TABLE, _EXTENSION, _NAMES, _UPLOAD, CODE_LIST, SearchSerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, project_id: int, table: str, extension: str) -> HttpResponseBase:
        """Download a table."""
        project = own_project(request, project_id)
        query = request.query_params
        name = f"{table}.{extension}"
        if name in _FOR_TOOLS:
            response = _streamed(_FOR_TOOLS[name](project), extension)
        elif name in _ARCHIVES:
            response = _spooled(lambda file: _ARCHIVES[name](project, file), name)
        elif table in _TABLES and extension in _TEXT_WRITERS:
            response = _streamed(_TEXT_WRITERS[extension](*_TABLES[table](project, query)), extension)
        elif table in _TABLES and extension == "xlsx":
            response = _spooled(lambda file: write_xlsx(*_TABLES[table](project, query), file), name)
        else:
            raise NotFound
        audit.record(project.pk, audit.Action.EXPORTED, file=name, names=_wants_names(query))
        response["Content-Disposition"] = content_disposition_header(True, f"pssa-{project.pk}-{name}") or ""
        return response


def _wants_names(query: QueryDict) -> bool:
    return query.get(_NAMES.name) == "1"


def _streamed(pieces: Iterator[str], extension: str) -> HttpResponseBase:
    return StreamingHttpResponse(pieces, content_type=f"{_MEDIA_TYPES[extension]}; charset=utf-8")


def _spooled(write: Callable[[IO[bytes]], None], name: str) -> HttpResponseBase:
    """Write the download to a temporary file first, because a zip's index comes last."""
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    write(file)
    file.seek(0)
    return FileResponse(file, filename=name)
