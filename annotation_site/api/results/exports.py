"""Files out."""

from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from annotation_site.actions import audit
from annotation_site.models import Project
from annotation_site.queries.accounts.access import code_list_by_typed_id, own_project
from annotation_site.queries.results import exports, tool_formats
from annotation_site.queries.results.opinion_search import Search
from annotation_site.queries.results.opinions import Opinions
from pssa_core.writers import write_csv, write_jsonl, write_xlsx

_MEDIA_TYPES = {"jsonl": "application/jsonl", "json": "application/json", "csv": "text/csv"}
_TEXT_WRITERS = {"jsonl": write_jsonl, "csv": write_csv}
_FOR_TOOLS = {
    "doccano.jsonl": tool_formats.doccano,
    "label-studio.json": tool_formats.label_studio,
    "crowd-kit.csv": tool_formats.crowd_kit,
}
_FOLDERS = {"huggingface.zip": tool_formats.hugging_face, "release.zip": tool_formats.ids_only}


@api_view(["GET"])
def export(request: Request, project_id: int, table: str, extension: str) -> HttpResponseBase:
    project, name = own_project(request, project_id), f"{table}.{extension}"
    if name in _FOR_TOOLS:
        response = _streamed(_FOR_TOOLS[name](project), extension)
    elif name in _FOLDERS:
        response = _spooled(lambda file: _FOLDERS[name](project, file), name)
    elif extension in _TEXT_WRITERS:
        response = _streamed(_TEXT_WRITERS[extension](*_table(request, project, table)), extension)
    elif extension == "xlsx":
        response = _spooled(lambda file: write_xlsx(*_table(request, project, table), file), name)
    else:
        raise NotFound
    audit.record(project.pk, audit.Action.EXPORTED, file=name, names=request.query_params.get("names") == "1")
    response["Content-Disposition"] = content_disposition_header(True, f"pssa-{project.pk}-{name}") or ""
    return response


def _table(request: Request, project: Project, name: str) -> exports.Table:
    query = request.query_params
    tables: dict[str, Callable[[Project], exports.Table]] = {
        "posts": exports.posts,
        "labels": exports.labels,
        "answers": lambda own: exports.answers(own, names=query.get("names") == "1"),
        "dropped": lambda own: exports.dropped(own, query.get("upload", "")),
        "payments": lambda own: exports.payments(own, code_list_by_typed_id(own, query.get("list", ""))),
        "opinions": lambda own: Search(query).among(Opinions.of(own)).table(),
    }
    if name not in tables:
        raise NotFound
    return tables[name](project)


def _streamed(pieces: Iterator[str], extension: str) -> HttpResponseBase:
    return StreamingHttpResponse(pieces, content_type=f"{_MEDIA_TYPES[extension]}; charset=utf-8")


def _spooled(write: Callable[[IO[bytes]], None], name: str) -> HttpResponseBase:
    """A zip's index comes last, so it is made in a temporary file."""
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    write(file)
    file.seek(0)
    return FileResponse(file, filename=name)
