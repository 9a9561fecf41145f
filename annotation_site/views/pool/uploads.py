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
from annotation_site.storage import files
from annotation_site.views.refusals import refusal_as_message
from pssa_core.readers import ENDINGS, Columns, read_rows
from pssa_core.readers.columns import NO_COLUMN
from pssa_core.sifting import Rules

PREVIEW_ROWS = 5
_TEXT_FIELD = "text_column"  # It names the one column that a file must have.


def posts(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    newest_first = project.uploads.select_related("job", "undo").order_by("-id")
    context = {
        "project": project,
        "pool": pool_size(project),
        "uploads": [(upload, not obstacle_to_undoing(upload)) for upload in newest_first],
        "lacks_worker": lacks_worker(project, timezone.now()),
        "accept": ",".join(ENDINGS),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
    }
    return render(request, "projects/posts.html", context)


def check_file(request: HttpRequest, project_id: int) -> HttpResponse:
    """Show the first rows of a staged file, so that the manager can confirm or change how it is read."""
    project = own_project(request, project_id)
    staged = StagedFile.objects.filter(project=project).first()
    if staged is None or "cancel" in request.POST:
        uploads.discard_staged(project)
        return redirect("posts", project.pk)

    initial = {"drop": Rules().drop, "sentences": "true" if project.by_sentence else "false"}
    form = ImportForm(request.POST or None, initial=initial)
    # Another tab may have staged another file since this page was shown.
    confirms_this_file = request.POST.get("import") == str(staged.pk)
    if confirms_this_file and form.is_valid():
        uploads.import_staged(staged, form.options())
        return redirect("posts", project.pk)

    columns = form.options().columns if form.is_valid() else Columns()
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
    """Read the first rows, and offer the file's columns in the form."""
    lenient = Columns(columns.text, columns.id, columns.domain, columns.date, optional=True, long=True)
    with files.open_for_preview(staged.file.name or "") as file:
        rows = list(islice(read_rows(file, staged.name, lenient), PREVIEW_ROWS))
    header = list(rows[0].header) if rows else []
    positions = dict(zip(COLUMNS, lenient.locate(header, 1), strict=True))
    for field_name, position in positions.items():
        choices = _column_choices(form[field_name], header, position)
        form.fields[field_name].widget = forms.Select({"data-resubmit": True}, choices)
    return {"rows": rows, "has_text": positions[_TEXT_FIELD] is not None}


def _column_choices(
    field: forms.BoundField, header: list[str], position: int | None
) -> list[tuple[str, str]]:
    """While no column is chosen, "Automatic" names the one that was found, which is at `position`."""
    automatic = _("Automatic")
    if not field.value():
        found = _("(not found)") if position is None else header[position]
        automatic += f": {found}"
    choices = [("", automatic)]
    choices += [(column, column) for column in header if column]
    if field.name != _TEXT_FIELD:
        choices.append((NO_COLUMN, _("None")))
    return choices
