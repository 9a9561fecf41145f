"""A project's first page: a checklist before it starts, and its progress after that."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation_site.models import Job, Project
from annotation_site.queries.accounts.access import own_project
from annotation_site.queries.crowd.annotators import listed_annotators
from annotation_site.queries.crowd.checks import checks_to_review
from annotation_site.queries.crowd.costs import spending
from annotation_site.queries.jobs import jobs_of, pending_imports, unfinished_draw
from annotation_site.queries.labelling import queue
from annotation_site.queries.labelling.reopened import reopened
from annotation_site.queries.labelling.review import items_to_review
from annotation_site.queries.pool.posts import pool_size, posts_left
from annotation_site.queries.projects import progress as figures
from annotation_site.queries.projects.bert import awaited_job
from annotation_site.queries.projects.outlook import outlook
from annotation_site.queries.projects.plan import obstacle_to_running, pilot_is_over
from annotation_site.queries.projects.problems import problems
from annotation_site.views.projects.chart import ratio_chart
from pssa_core.estimation import Share
from pssa_core.shortfalls import shortfalls

MOST_DOMAINS = 20


def dashboard(request: HttpRequest, project_id: int) -> HttpResponse:
    project = own_project(request, project_id)
    now = timezone.now()
    context = {
        "project": project,
        "problems": problems(project, now),
        "pool": pool_size(project),
        "importing": pending_imports(project).exists(),
        "invited": queue.invited(project).count(),
        "obstacle": project.state != Project.State.RUNNING and obstacle_to_running(project),
    }
    if project.state == Project.State.DRAFT:
        context["previewed"] = jobs_of(project, Job.Kind.PREVIEW).filter(state=Job.State.DONE).exists()
        return render(request, "projects/checklist.html", context)
    return render(request, "projects/dashboard.html", context | _progress_context(project, now))


def _progress_context(project: Project, now: datetime) -> dict[str, Any]:
    progress = figures.progress(project, now)
    all_shortfalls = []
    for row in progress.blocks:
        all_shortfalls += shortfalls(row.block.number, row.block.strata)
    return {
        "progress": progress,
        "spending": spending(project),
        "suspended": listed_annotators(project).exclude(suspension="").filter(discarded=False).count(),
        "to_review": items_to_review(project).count(),
        "checks_to_review": len(checks_to_review(project)),
        "reopened": project.state == Project.State.FINISHED and reopened(project),
        "pilot_is_over": project.state == Project.State.PAUSED and pilot_is_over(project),
        "outlook": outlook(project, progress),
        "chart": ratio_chart(progress.blocks, len(progress.sizes_to_come), project.target_ratio),
        # These are pairs, because in a template a label or domain named "items" would hide dict.items.
        "domain_shares": _domain_rows(progress.domains),
        "label_shares": list(progress.labels.items()),
        "rare_labels": project.label_set.rare,
        "shortfalls": all_shortfalls,
        "bert_job": awaited_job(project),
        "draw": unfinished_draw(project),
        "posts_left": posts_left(project),
        "working": queue.working(project, now),
    }


def _domain_rows(domains: dict[str, Share]) -> list[tuple[str, Share]]:
    """Return a row for each of the largest domains, which come first, and one for the rest together."""
    rows = list(domains.items())
    rest = [share for _name, share in rows[MOST_DOMAINS:]]
    if len(rest) <= 1:
        return rows
    name = _("%(count)s other domains") % {"count": len(rest)}
    return [*rows[:MOST_DOMAINS], (name, Share.total(rest))]
