"""Hire on a crowd platform."""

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
    """With a template, it first asks which column takes the links."""
    project, form = own_project(request, project_id), BatchForm(request.POST)
    with refusal_as_message(request), as_refusal():
        if form.is_valid():
            shared = form.cleaned_data["platform"] == Batch.Platform.PROLIFIC
            content = b"" if shared else _template(request)
            layout = TaskFile.read(content) if content else TaskFile.usual(form.cleaned_data["platform"])
            if content and "column" not in request.POST:
                context = {
                    "project": project,
                    "form": form,
                    "layout": layout,
                    "content": base64.b64encode(content).decode(),
                }
                return render(request, "projects/link_column.html", context)
            with transaction.atomic():
                column = layout.column(request.POST.get("column", ""))
                batch, issued = actions.issue_batch(project, **form.cleaned_data)
                links = [(name, batch_link(request, batch, secret)) for name, secret in issued]
                if shared:
                    return _page(request, project, shared_link=links[0][1])
                disposition = content_disposition_header(
                    True, f"pssa-{batch.platform}-{batch.pk}.{layout.ending}"
                )
                headers = {"Content-Type": "application/octet-stream", "Content-Disposition": disposition}
                return HttpResponse(layout.filled(column, links), headers=headers)
    return _page(request, project, form=form)


@require_POST
def revoke_batch(request: HttpRequest, project_id: int, batch_id: int) -> HttpResponse:
    actions.revoke_unused(get_object_or_404(own_project(request, project_id).batches, pk=batch_id))
    return redirect("hiring", project_id)


@require_POST
def rehearse(request: HttpRequest, project_id: int) -> HttpResponse:
    with refusal_as_message(request):
        return redirect("work", actions.rehearse(own_project(request, project_id)))
    return redirect("hiring", project_id)


def _template(request: HttpRequest) -> bytes:
    if file := request.FILES.get("template"):
        return bytes(file.read(MAX_TEMPLATE_BYTES + 1))
    try:
        return base64.b64decode(request.POST.get("content", ""))
    except (binascii.Error, ValueError) as error:
        raise BadRequest from error


def _page(request: HttpRequest, project: Project, **given: Any) -> HttpResponse:
    needed = costs.still_needed(project)
    unused = paid_links(project).filter(opened_at=None, revoked=False).count()
    context = {
        "project": project,
        "terms": (terms := TermsForm(instance=project)),
        "edit": Edit.of(request, project, terms),
        "shared_link": None,
        "form": BatchForm(initial={"size": min(MOST_LINKS, max(1, needed.links - unused))}),
        "posts": costs.posts_to_label(project),
        "needed": needed,
        "committed": costs.committed_yen(project),
        "reachable": reachable_by_strangers(request),
        "batches": project.batches.annotate(
            opened=Count("links__opened_at"), ended=Count("links", filter=Q(links__closed_at__isnull=False))
        ).order_by("-id"),
    }
    return render(request, "projects/hiring.html", context | given)
