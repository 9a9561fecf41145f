"""The people of a project. A link is shown once, because only its hash is stored."""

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


@never_cache
def annotators(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = InvitationForm(request.POST if "names" in request.POST else None)
    with refusal_as_message(request):
        if form.is_valid():
            names = [name.strip() for name in form.cleaned_data["names"].splitlines() if name.strip()]
            return _page(
                request,
                project,
                [(each.name, work_link(request, token)) for each, token in invite(project, names)],
            )
        if "reviewer" in request.POST:
            user, path = team.add_reviewer(project, manager_of(request), request.POST["reviewer"])
            return _page(request, project, [(user.username, public_link(request, path))])
        if "renew" in request.POST:
            annotator = by_typed_id(listed_annotators(project), request.POST["renew"])
            return _page(request, project, [(annotator.name, work_link(request, renew_link(annotator)))])
        if "dismiss" in request.POST:
            team.remove_reviewer(by_typed_id(project.reviewers.all(), request.POST["dismiss"]))
        for name, act in {**DECISIONS, "revoke": revoke}.items():
            if name in request.POST:
                act(annotator := by_typed_id(listed_annotators(project), request.POST[name]))
                _tell_the_outcome(request, name, annotator)
    if request.method == "POST" and not form.is_bound:
        return redirect("annotators", project.pk)
    return _page(request, project, [], form)


@require_POST
def label_myself(request: HttpRequest, project_id: int) -> HttpResponse:
    return redirect("work", join_own_project(own_project(request, project_id), manager_of(request)))


def _tell_the_outcome(request: HttpRequest, decision: str, annotator: Annotator) -> None:
    annotator.refresh_from_db()
    if decision == "discard" and (notice := reopened(annotator.project)):
        messages.warning(request, notice)
    if decision == "reinstate" and annotator.spent:
        message = _(
            "They are reinstated, but their links are finished or their pay is decided. "
            "They need another link to go on."
        )
        messages.warning(request, message)


def _page(
    request: HttpRequest, project: Project, links: list[tuple[str, str]], form: InvitationForm | None = None
) -> HttpResponse:
    context = {
        "project": project,
        "form": form or InvitationForm(),
        "links": links,
        "local_only": is_local(request),
        "records": annotator_records(project),
        "paid": set(project.annotators.filter(links__isnull=False).values_list("id", flat=True)),
        "working": set(queue.working(project, timezone.now())),
        "reviewers": project.reviewers.select_related("user"),
    }
    return render(request, "projects/annotators.html", context)
