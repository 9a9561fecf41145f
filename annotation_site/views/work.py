"""The labelling page. Its address is the annotator's token, so there is no session to expire."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation_site.actions.hiring import join_shared
from annotation_site.actions.merging import merge
from annotation_site.guessing import too_many_wrong_links
from annotation_site.models import Annotator, Assignment, Check, Link, Project
from annotation_site.queries.access import annotator_with, batch_with
from annotation_site.queries.checks import live_checks
from annotation_site.views.errors import too_many_tries

KEYS = "1234567890QWT"
_REMEMBERED = timedelta(days=180)


@login_not_required
@never_cache
def work(request: HttpRequest, token: str) -> HttpResponse:
    annotator = annotator_with(token)
    if annotator is None:
        return _wrong_link(request)
    project, link = (
        annotator.project,
        Link.objects.filter(pk=annotator.link_id or 0).select_related("batch").first(),
    )
    # A manager who tries out several links is not their worker.
    remember = link and link.batch and not project.managers.filter(pk=request.user.pk or 0).exists()
    cookie = f"pssa_worker_{project.pk}"
    if remember and (earlier := _remembered(request, cookie, annotator)):
        annotator = merge(earlier, annotator)
    context = {
        "token": token,
        "annotator": annotator,
        "link": link,
        "project": project,
        "introduce": (link or project.screens(annotator))
        and not annotator.answer_count
        and not annotator.suspension,
        "is_screened": project.screens(annotator),
        "practises": not annotator.qualified and live_checks(project, Check.Kind.PRACTICE).exists(),
        "has_checks": live_checks(project, Check.Kind.CHECK).exists(),
        "completion_url": link and link.batch and link.batch.completion_url,
        "suspensions": Annotator.Suspension.choices,
        "flags": Assignment.Flag.choices,
        "choices": keyed_choices(project),
        "combinable": project.label_set.combinable,
    }
    response = render(request, "work/label.html", context)
    if remember:
        flags: dict[str, Any] = {
            "httponly": True,
            "samesite": "Lax",
            "secure": settings.SESSION_COOKIE_SECURE,
        }
        response.set_signed_cookie(cookie, str(annotator.pk), max_age=_REMEMBERED, path="/work/", **flags)
    return response


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Prolific's shared link."""
    batch = batch_with(token)
    if batch is None:
        return _wrong_link(request)
    try:
        return redirect("work", join_shared(batch, request.GET.get("PROLIFIC_PID", "").strip()))
    except ValidationError as error:
        return render(request, "work/invalid.html", {"reason": error.messages[0]}, status=400)


def keyed_choices(project: Project) -> list[tuple[str, list[str]]]:
    return list(zip(KEYS, project.choices, strict=False))


def _wrong_link(request: HttpRequest) -> HttpResponse:
    if too_many_wrong_links(request):
        return too_many_tries(request)
    return render(request, "work/invalid.html", {"reason": ""}, status=404)


def _remembered(request: HttpRequest, cookie: str, annotator: Annotator) -> Annotator | None:
    return (
        annotator.project.annotators.filter(pk=request.get_signed_cookie(cookie, "0") or 0)
        .exclude(pk=annotator.pk)
        .first()
    )
