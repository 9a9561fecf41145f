"""The page for hiring on a crowd platform: the terms, the batches of paid links, and the rehearsal."""

import base64
import binascii
from copy import copy
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import hiring as actions
from annotation_site.actions.refusals import as_refusal
from annotation_site.models import Batch, Project
from annotation_site.models.crowd import MOST_LINKS
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd import costs
from annotation_site.queries.crowd.ledger import paid_links
from annotation_site.views.crowd.forms import BatchForm, TermsForm
from annotation_site.views.edits import Edit
from annotation_site.views.refusals import refusal_as_message
from annotation_site.web.addresses import batch_link, reachable_by_strangers
from pssa_core.crowd.task_files import MAX_TEMPLATE_BYTES, TaskFile


def hiring(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    terms = TermsForm(request.POST or None, instance=copy(project))
    edit = Edit.of(request, project, terms)
    if terms.is_valid():
        with refusal_as_message(request):
            edit.save_project(project, terms.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("hiring", project.pk)
    return _page(request, project, terms=terms, edit=edit)


@never_cache
@require_POST
def issue(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = BatchForm(request.POST)
    with refusal_as_message(request), as_refusal():
        if form.is_valid():
            if form.cleaned_data["platform"] == Batch.Platform.PROLIFIC:
                return _issue_shared_link(request, project, form)
            return _issue_task_file(request, project, form)
    return _page(request, project, form=form)


@require_POST
def revoke_batch(request: HttpRequest, project_id: int, batch_id: int) -> HttpResponse:
    batch = get_object_or_404(own_project(request, project_id).batches, pk=batch_id)
    actions.revoke_unused(batch)
    return redirect("hiring", project_id)


@require_POST
def rehearse(request: HttpRequest, project_id: int) -> HttpResponse:
    with refusal_as_message(request):
        secret = actions.rehearse(own_project(request, project_id))
        return redirect("work", secret)
    return redirect("hiring", project_id)


@transaction.atomic
def _issue_shared_link(request: HttpRequest, project: Project, form: BatchForm) -> HttpResponse:
    batch, [(_name, secret)] = actions.issue_batch(project, **form.cleaned_data)
    return _page(request, project, shared_link=batch_link(request, batch, secret))


def _issue_task_file(request: HttpRequest, project: Project, form: BatchForm) -> HttpResponse:
    """Reply with the file of links for the platform. With a template, first ask which column takes them."""
    template = _template(request)
    layout = TaskFile.read(template) if template else TaskFile.usual(form.cleaned_data["platform"])
    if template and "column" not in request.POST:
        content = base64.b64encode(template).decode()
        context = {"project": project, "form": form, "layout": layout, "content": content}
        return render(request, "projects/link_column.html", context)

    # The secrets are not stored, so the batch must not exist unless its file can be written.
    with transaction.atomic():
        column = layout.column(request.POST.get("column", ""))
        batch, issued = actions.issue_batch(project, **form.cleaned_data)
        addresses = [(name, batch_link(request, batch, secret)) for name, secret in issued]
        file_name = f"pssa-{batch.platform}-{batch.pk}.{layout.ending}"
        headers = {
            "Content-Type": "application/octet-stream",
            "Content-Disposition": content_disposition_header(as_attachment=True, filename=file_name),
        }
        return HttpResponse(layout.filled(column, addresses), headers=headers)


def _template(request: HttpRequest) -> bytes:
    """Return the platform's template, which is uploaded, or carried by the page that asks for the column."""
    if file := request.FILES.get("template"):
        return bytes(file.read(MAX_TEMPLATE_BYTES + 1))
    try:
        return base64.b64decode(request.POST.get("content", ""))
    except (binascii.Error, ValueError) as error:
        raise BadRequest from error


def _page(request: HttpRequest, project: Project, **overrides: Any) -> HttpResponse:
    needed = costs.still_needed(project)
    unused_links = paid_links(project).filter(opened_at=None, revoked=False).count()
    proposed_size = min(MOST_LINKS, max(1, needed.links - unused_links))
    terms = TermsForm(instance=project)
    batches = project.batches.annotate(
        opened=Count("links__opened_at"),
        ended=Count("links", filter=Q(links__closed_at__isnull=False)),
    )
    context = {
        "project": project,
        "terms": terms,
        "edit": Edit.of(request, project, terms),
        "shared_link": None,
        "form": BatchForm(initial={"size": proposed_size}),
        "posts": costs.posts_to_label(project),
        "needed": needed,
        "committed": costs.committed_yen(project),
        "reachable": reachable_by_strangers(request),
        "batches": batches.order_by("-id"),
    }
    return render(request, "projects/hiring.html", context | overrides)
