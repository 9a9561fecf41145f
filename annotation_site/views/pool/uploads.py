"""The pages on which a manager uploads a file, checks how it is read, and takes an upload back."""

from contextlib import suppress
from itertools import islice
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation_site.actions.pool import undoing, uploads
from annotation_site.actions.pool.import_form import COLUMNS, ImportForm
from annotation_site.actions.refusals import as_refusal
from annotation_site.models import StagedFile, Upload
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.jobs import lacks_worker
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.pool.uploads import obstacle_to_undoing
from annotation_site.views.refusals import refusal_as_message
from pssa_core.readers import ENDINGS, Columns, read_rows
from pssa_core.readers.columns import NO_COLUMN
from pssa_core.sifting import Rules

PREVIEW_ROWS = 5


def posts(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    context = {
        "project": project,
        "pool": pool_size(project),
        "uploads": [
            (each, not obstacle_to_undoing(each))
            for each in project.uploads.select_related("job", "undo").order_by("-id")
        ],
        "lacks_worker": lacks_worker(project, timezone.now()),
        "accept": ",".join(ENDINGS),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
    }
    return render(request, "projects/posts.html", context)


def check_file(request: HttpRequest, project_id: int) -> HttpResponse:
    """The preview of a staged file, on which the manager confirms or changes how it is read."""
    project = own_project(request, project_id)
    staged = StagedFile.objects.filter(project=project).first()
    if staged is None or "cancel" in request.POST:
        uploads.discard_staged(project)
        return redirect("posts", project.pk)
    form = ImportForm(
        request.POST or None, initial={"drop": Rules().drop, "sentences": str(project.by_sentence).lower()}
    )
    columns = form.options().columns if form.is_valid() else Columns()
    if "import" in request.POST and form.is_valid() and request.POST["import"] == str(staged.pk):
        uploads.import_staged(staged, form.options())
        return redirect("posts", project.pk)
    context = {"project": project, "staged": staged, "form": form, "rows": []}
    with refusal_as_message(request), as_refusal():
        context |= _preview(staged, columns, form)
    return render(request, "projects/check_file.html", context)


@require_POST
def remove_upload(request: HttpRequest, project_id: int, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(own_project(request, project_id).uploads, pk=upload_id)
    with refusal_as_message(request), suppress(Upload.DoesNotExist):  # Another tab may have been first.
        undoing.request_undo(upload)
    return redirect("posts", project_id)


def _preview(staged: StagedFile, columns: Columns, form: ImportForm) -> dict[str, Any]:
    lenient = Columns(columns.text, columns.id, columns.domain, columns.date, optional=True, long=True)
    with staged.file.open("rb") as file:
        rows = list(islice(read_rows(file, staged.name, lenient), PREVIEW_ROWS))
    header = list(rows[0].header) if rows else []
    positions = lenient.locate(header, 1)
    for name, position in zip(COLUMNS, positions, strict=True):
        automatic = _("(not found)") if position is None else header[position]
        choices = [("", _("Automatic") + f": {automatic}" if not form[name].value() else _("Automatic"))]
        choices += [(each, each) for each in header if each]
        choices += [] if name == COLUMNS[0] else [(NO_COLUMN, _("None"))]
        form.fields[name].widget = forms.Select({"data-resubmit": True}, choices)
    return {"rows": rows, "has_text": positions[0] is not None}
