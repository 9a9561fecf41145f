"""The pages of the review queue and of the rulings made so far. Rulings on posts go through the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation_site.actions.crowd import checks
from annotation_site.models import Project
from annotation_site.queries.accounts.access import reviewed_project
from annotation_site.queries.crowd.checks import checks_to_review
from annotation_site.queries.labelling.review import example_line, items_to_review, ruled_items
from annotation_site.queries.pool.contexts import surroundings
from annotation_site.views.labelling.work import keyed_choices

PAGE_SIZE = 20
_LONGEST_PLACE = 18  # A longer number may not fit into the database's integers.


@never_cache  # Going back must not show a ruled post as waiting.
def review(request: HttpRequest, project_id: int) -> HttpResponse:
    project = reviewed_project(request, project_id)
    return _page(request, project, items_to_review(project), is_ruled=False, checks=checks_to_review(project))


@never_cache
def ruled(request: HttpRequest, project_id: int) -> HttpResponse:
    project = reviewed_project(request, project_id)
    return _page(request, project, ruled_items(project), is_ruled=True, checks=[])


@require_POST
def rule_on_check(request: HttpRequest, project_id: int, check_id: int) -> HttpResponse:
    check = get_object_or_404(reviewed_project(request, project_id).checks, pk=check_id)
    checks.rule(check, keep="withdraw" not in request.POST)
    return redirect("review", project_id)


def _page(request: HttpRequest, project: Project, items: QuerySet[Any], **context: object) -> HttpResponse:
    """A page begins after a place and not at an offset, since rulings shorten the queue meanwhile."""
    after = request.GET.get("after", "")[:_LONGEST_PLACE]
    is_later_page = after.removeprefix("-").isdecimal()
    rest = items.filter(place__gt=int(after)) if is_later_page else items
    fetched = list(rest[: PAGE_SIZE + 1])
    if is_later_page and not fetched:
        return redirect(request.path)

    shown = fetched[:PAGE_SIZE]
    has_more = len(fetched) > PAGE_SIZE
    examples = {line for label in project.labels for line in label["examples"].splitlines()}
    context |= {
        "project": project,
        "count": items.count(),
        "rows": [(item, example_line(item.post.text) in examples) for item in shown],
        "next_page": f"?after={shown[-1].place}" if has_more else "",
        "is_later_page": is_later_page,
        "surroundings": surroundings([item.post_id for item in shown]),
        "choices": keyed_choices(project),
        "combinable": project.label_set.combinable,
    }
    return render(request, "projects/review.html", context)
