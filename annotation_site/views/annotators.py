"""Inviting annotators. A link is shown once, because only its hash is stored."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation_site.actions import people
from annotation_site.links import work_link
from annotation_site.models import Annotator, Project
from annotation_site.queries import queue
from annotation_site.queries.access import manager_of, own_project
from annotation_site.views.forms import InvitationForm
from annotation_site.views.refusals import refusal_as_message


@never_cache
def annotators(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    form = InvitationForm(request.POST if "names" in request.POST else None)
    invited = []
    if form.is_valid():
        with refusal_as_message(request):
            names = [name.strip() for name in form.cleaned_data["names"].splitlines() if name.strip()]
            invited = people.invite(project, names)
            form = InvitationForm()
    elif "renew" in request.POST:
        annotator = _chosen(project, request.POST["renew"])
        invited = [(annotator, people.renew_link(annotator))]
    elif "revoke" in request.POST:
        people.revoke(_chosen(project, request.POST["revoke"]))
        return redirect("annotators", project.pk)
    host, _port = split_domain_port(urlsplit(work_link(request, "token")).netloc)
    context = {
        "project": project,
        "form": form,
        "links": [(annotator, work_link(request, token)) for annotator, token in invited],
        "local_only": host in settings.LOOPBACK_HOSTS,
        "annotators": project.annotators.all(),
        "working": set(queue.working(project, timezone.now())),
    }
    return render(request, "projects/annotators.html", context)


@require_POST
def label_myself(request: HttpRequest, project_id: int) -> HttpResponse:
    return redirect("work", people.join_own_project(own_project(request, project_id), manager_of(request)))


def _chosen(project: Project, annotator_id: str) -> Annotator:
    return get_object_or_404(project.annotators, pk=annotator_id if annotator_id.isdecimal() else None)
