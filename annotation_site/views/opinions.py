from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation_site.models import Job
from annotation_site.queries.access import own_project
from annotation_site.queries.findings import Search, all_findings, applied_job, volume
from annotation_site.queries.jobs import jobs_of
from annotation_site.views.plots import bars

PAGE_SIZE = 30


def opinions(request: HttpRequest, project_id: int) -> HttpResponse:
    project, search = own_project(request, project_id), Search(request.GET)
    applied = applied_job(project)
    domains = (
        all_findings(project)
        .exclude(domain="")
        .order_by("domain")
        .values_list("domain", flat=True)
        .distinct()
    )
    for name, values in (("label", project.label_set.rare), ("domain", domains)):
        search.fields[name].widget = forms.Select(
            choices=[("", _("All")), *((each, each) for each in values)]
        )
    found = search.findings(project) if search.is_valid() else all_findings(project).none()
    over_time = volume(found)
    context = {
        "project": project,
        "job": jobs_of(project, Job.Kind.APPLY).first(),
        "applied": applied,
        "model": applied and project.trained_models.filter(pk=applied.parameters["model"]).first(),
        "search": search,
        "page": Paginator(found.prefetch_related("post"), PAGE_SIZE).get_page(request.GET.get("page")),
        "volume": over_time,
        "bars": bars(over_time.counts),
        "most": max((count for _, count in over_time.counts), default=0),
    }
    return render(request, "projects/opinions.html", context)
