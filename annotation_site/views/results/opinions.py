"""The page on which a manager searches the opinions that people and the applied model have found."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.jobs import jobs_of, lacks_worker
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.results.opinion_search import Search
from annotation_site.queries.results.opinions import Opinions, applied_job, model_of, unread_posts
from annotation_site.queries.results.volume import volume
from annotation_site.views.results.plots import bars

PAGE_SIZE = 30


def opinions(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    applied = applied_job(project)
    context = {
        "project": project,
        "job": jobs_of(project, Job.Kind.APPLY).first(),
        "applied": applied,
        "lacks_worker": lacks_worker(project, timezone.now()),
    }
    if applied:
        context |= _results(request, project, applied)
    return render(request, "projects/opinions.html", context)


def _results(request: HttpRequest, project: Project, applied: Job) -> dict[str, Any]:
    everything = Opinions.of(project)
    search = Search(request.GET)
    search.fields["label"].widget = _all_or_one_of(project.label_set.rare)
    search.fields["domain"].widget = _all_or_one_of(everything.domains())
    found = search.among(everything) if search.is_valid() else Opinions(project, [])
    over_time = volume(found.by_day())
    return {
        "model": model_of(applied),
        "total": len(everything),
        "by_the_model": everything.by_the_model,
        "by_people": len(everything) - everything.by_the_model,
        "pool": pool_size(project),
        "unread": unread_posts(project),
        "search": search,
        "without_label": search.is_valid() and search.left_out_for_no_label(everything),
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "volume": over_time,
        "bars": bars(over_time.counts),
        "most": max((count for _day, count in over_time.counts), default=0),
    }


def _all_or_one_of(names: list[str]) -> forms.Select:
    choices = [(name, name) for name in names]
    return forms.Select(choices=[("", _("All")), *choices])
