"""The page of a project's annotators and reviewers.

A new link is shown once, in the reply to the form, because only its hash is stored.
"""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation_site.actions.accounts import team
from annotation_site.actions.crowd.annotators import invite, join_own_project, renew_link, revoke
from annotation_site.actions.crowd.screening import DECISIONS
from annotation_site.models import Annotator, Project
from annotation_site.queries.accounts.access import by_typed_id, manager_of, own_project
from annotation_site.queries.crowd.annotators import annotator_records, listed_annotators
from annotation_site.queries.labelling import queue
from annotation_site.queries.labelling.reopened import reopened
from annotation_site.views.crowd.forms import InvitationForm
from annotation_site.views.refusals import refusal_as_message
from annotation_site.web.addresses import is_local, public_link, work_link


class NamedAddress(NamedTuple):
    name: str
    address: str


@never_cache
def annotators(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = InvitationForm(request.POST if "names" in request.POST else None)
    with refusal_as_message(request):
        if form.is_valid():
            return _page(request, project, _invite(request, project, form.cleaned_data["names"]))
        if "reviewer" in request.POST:
            return _page(request, project, [_add_reviewer(request, project)])
        if "renew" in request.POST:
            return _page(request, project, [_renew(request, project)])
        if "dismiss" in request.POST:
            team.remove_reviewer(by_typed_id(project.reviewers.all(), request.POST["dismiss"]))
        _decide_on_annotator(request, project)
    if request.method == "POST" and not form.is_bound:
        return redirect("annotators", project.pk)
    return _page(request, project, [], form)


@require_POST
def label_myself(request: HttpRequest, project_id: int) -> HttpResponse:
    secret = join_own_project(own_project(request, project_id), manager_of(request))
    return redirect("work", secret)


def _invite(request: HttpRequest, project: Project, typed_names: str) -> list[NamedAddress]:
    names = [line.strip() for line in typed_names.splitlines() if line.strip()]
    invited = invite(project, names)
    return [NamedAddress(annotator.name, work_link(request, secret)) for annotator, secret in invited]


def _add_reviewer(request: HttpRequest, project: Project) -> NamedAddress:
    account, path = team.add_reviewer(project, manager_of(request), request.POST["reviewer"])
    return NamedAddress(account.username, public_link(request, path))


def _renew(request: HttpRequest, project: Project) -> NamedAddress:
    annotator = by_typed_id(listed_annotators(project), request.POST["renew"])
    secret = renew_link(annotator)
    return NamedAddress(annotator.name, work_link(request, secret))


def _decide_on_annotator(request: HttpRequest, project: Project) -> None:
    """A button's name says what to do, and its value is the annotator's id."""
    actions = {**DECISIONS, "revoke": revoke}
    for button, action in actions.items():
        if button in request.POST:
            annotator = by_typed_id(listed_annotators(project), request.POST[button])
            action(annotator)
            _tell_the_outcome(request, button, annotator)


def _tell_the_outcome(request: HttpRequest, button: str, annotator: Annotator) -> None:
    annotator.refresh_from_db()
    if button == "discard" and (notice := reopened(annotator.project)):
        messages.warning(request, notice)
    if button == "reinstate" and annotator.spent:
        message = _(
            "They are reinstated, but their links are finished or their pay is decided. "
            "They need another link to go on."
        )
        messages.warning(request, message)


def _page(
    request: HttpRequest, project: Project, new_links: list[NamedAddress], form: InvitationForm | None = None
) -> HttpResponse:
    context = {
        "project": project,
        "form": form or InvitationForm(),
        "links": new_links,
        "local_only": is_local(request),
        "records": annotator_records(project),
        "paid": set(project.annotators.filter(links__isnull=False).values_list("id", flat=True)),
        "working": set(queue.working(project, timezone.now())),
        "reviewers": project.reviewers.select_related("user"),
    }
    return render(request, "projects/annotators.html", context)
