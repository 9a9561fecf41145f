"""Erasing posts: the manager names them, sees what will go, and confirms."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.pool import erasure_preview, uploads
from annotation_site.actions.refusals import as_refusal
from annotation_site.jobs import lifecycle
from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import by_typed_id, own_project
from annotation_site.queries.jobs import jobs_of, lacks_worker
from annotation_site.queries.pool.texts import Table, rows_of, shown_text
from annotation_site.views.refusals import refusal_as_message
from pssa_core.post_ids import is_unique_anywhere
from pssa_core.readers.ids import limited, read_ids, typed_lines

_UNKNOWN_IDS_SHOWN = 20
_MOMENT_SECONDS = 0.7  # A small project's preview is ready by then, which saves a round of waiting.


@require_POST
def begin(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    with refusal_as_message(request), as_refusal():
        return _show(_request_preview(request, project))
    return redirect("pool", project.pk)


def preview(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    job = jobs_of(project, Job.Kind.PREVIEW_ERASURE).filter(pk=job_id).first()
    if job is None:
        return render(request, "projects/erasure_over.html", {"project": project}, status=404)
    if request.method != "POST":
        context = {"project": project, "job": job, "lacks_worker": lacks_worker(project, timezone.now())}
        return render(request, "projects/erasure.html", context | _shown(job))
    given = request.POST
    if "erase" not in given or not job.result:
        lifecycle.remove(job)
        return redirect("pool", project.pk)
    if erasure_preview.is_out_of_date(job):
        messages.warning(
            request, _("The posts have changed meanwhile, so nothing was erased. Check once more.")
        )
        return _show(erasure_preview.preview_again(job))
    with refusal_as_message(request):
        erasure_preview.confirm(
            job, given.getlist("key"), copies="copies" in given, bar_unknown="bar" in given
        )
        return redirect("pool", project.pk)
    return redirect("erasure", project.pk, job.pk)


def _show(job: Job) -> HttpResponse:
    lifecycle.wait_for(job, _MOMENT_SECONDS)
    return redirect("erasure", job.project_id, job.pk)


def _request_preview(request: HttpRequest, project: Project) -> Job:
    given = request.POST
    if "post" in given:
        try:
            return erasure_preview.preview_post(by_typed_id(project.posts.all(), given["post"]))
        except Http404:
            raise ValidationError(_("That post is no longer in the project.")) from None
    lines = typed_lines(given.get("ids", ""))
    for file in request.FILES.getlist("file"):
        lines += read_ids(file, uploads.file_name(file))
    upload_id = by_typed_id(project.uploads.all(), given["upload"]).pk if given.get("upload") else None
    return erasure_preview.preview_ids(project, limited(lines), upload_id)


def _shown(job: Job) -> dict[str, Any]:
    if not job.result:
        return {}
    sure, doubtful, unknown = (job.result[name] for name in ("sure", "doubtful", "unknown"))
    _add_texts(job.project_id, [*sure["posts"], *doubtful["posts"]])
    return {
        "sure": sure,
        "doubtful": doubtful,
        "has_copies": sure["copies"] or doubtful["copies"],
        "unknown": unknown[:_UNKNOWN_IDS_SHOWN],
        "unknown_count": len(unknown),
        "bars_by_default": all(map(is_unique_anywhere, unknown)),
        "erased_before": job.result["erased_before"],
    }


def _add_texts(project_id: int, posts: list[dict[str, Any]]) -> None:
    """A row that has gone since the preview was made has none."""
    wanted = defaultdict(list)
    for post in posts:
        for table, pk in (post["row"], *post["examples"]):
            wanted[Table(table)].append(pk)
    found = {
        (table.value, row.pk): {
            "text": shown_text(table, row),
            "id": row.source_id,
            "place": table.label,
            "file": row.upload and row.upload.name,
        }
        for table, ids in wanted.items()
        for row in rows_of(project_id, table).filter(pk__in=ids).select_related("upload")
    }
    for post in posts:
        post["row"] = found.get(tuple(post["row"]))
        post["examples"] = [found[key] for key in map(tuple, post["examples"]) if key in found]
