"""The pages for erasing posts: the manager names them, sees what will go, and confirms."""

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
_WAIT_SECONDS = 0.7  # A small project's preview is ready by then, which saves a round of waiting.


@require_POST
def begin(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    with refusal_as_message(request), as_refusal():
        return _go_to_preview(_request_preview(request, project))
    return redirect("pool", project.pk)


def preview(request: HttpRequest, project_id: int, job_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    job = jobs_of(project, Job.Kind.PREVIEW_ERASURE).filter(pk=job_id).first()
    if job is None:
        return render(request, "projects/erasure_over.html", {"project": project}, status=404)
    if request.method != "POST":
        context = {"project": project, "job": job, "lacks_worker": lacks_worker(project, timezone.now())}
        return render(request, "projects/erasure.html", context | _result_context(job))
    if "erase" in request.POST and job.result:
        return _confirm(request, job)
    lifecycle.remove(job)
    return redirect("pool", project.pk)


def _confirm(request: HttpRequest, job: Job) -> HttpResponse:
    if erasure_preview.is_out_of_date(job):
        messages.warning(
            request, _("The posts have changed meanwhile, so nothing was erased. Check once more.")
        )
        return _go_to_preview(erasure_preview.preview_again(job))
    with refusal_as_message(request):
        erasure_preview.confirm(
            job,
            request.POST.getlist("key"),
            copies="copies" in request.POST,
            bar_unknown="bar" in request.POST,
        )
        return redirect("pool", job.project_id)
    return redirect("erasure", job.project_id, job.pk)


def _go_to_preview(job: Job) -> HttpResponse:
    lifecycle.wait_for(job, _WAIT_SECONDS)
    return redirect("erasure", job.project_id, job.pk)


def _request_preview(request: HttpRequest, project: Project) -> Job:
    """The manager names one post by its button, or any number by their ids."""
    if "post" in request.POST:
        try:
            post = by_typed_id(project.posts.all(), request.POST["post"])
        except Http404:
            raise ValidationError(_("That post is no longer in the project.")) from None
        return erasure_preview.preview_post(post)

    lines = typed_lines(request.POST.get("ids", ""))
    for file in request.FILES.getlist("file"):
        lines += read_ids(file, uploads.file_name(file))
    upload_id = None
    if typed_id := request.POST.get("upload"):
        upload_id = by_typed_id(project.uploads.all(), typed_id).pk
    return erasure_preview.preview_ids(project, limited(lines), upload_id)


def _result_context(job: Job) -> dict[str, Any]:
    if not job.result:
        return {}
    sure = job.result["sure"]
    doubtful = job.result["doubtful"]
    unknown = job.result["unknown"]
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
    """Replace each row's table and id, which are all that the job keeps, by what the page shows of it.

    A row may have gone since the preview was made.
    """
    keys = [key for post in posts for key in (post["row"], *post["examples"])]
    shown = _shown_rows(project_id, keys)
    for post in posts:
        post["row"] = shown.get(tuple(post["row"]))
        example_keys = [tuple(key) for key in post["examples"]]
        post["examples"] = [shown[key] for key in example_keys if key in shown]


def _shown_rows(project_id: int, keys: list[tuple[str, int]]) -> dict[tuple[str, int], dict[str, Any]]:
    ids_by_table = defaultdict(list)
    for table_name, pk in keys:
        ids_by_table[Table(table_name)].append(pk)
    shown = {}
    for table, ids in ids_by_table.items():
        for row in rows_of(project_id, table).filter(pk__in=ids).select_related("upload"):
            shown[table.value, row.pk] = {
                "text": shown_text(table, row),
                "id": row.source_id,
                "place": table.label,
                "file": row.upload.name if row.upload else None,
            }
    return shown
