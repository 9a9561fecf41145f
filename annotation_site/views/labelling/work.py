"""The labelling page. Its address is the annotator's token, so there is no session to expire."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation_site.actions.crowd import merging, prolific
from annotation_site.models import Annotator, Assignment, Batch, Check, Link, Project
from annotation_site.queries.accounts.token_holders import annotator_with, batch_with
from annotation_site.queries.crowd.checks import live_checks
from annotation_site.web.errors import too_many_tries
from annotation_site.web.rate_limits import too_many_wrong_links

KEYS = "1234567890QWT"
_REMEMBERED = timedelta(days=180)
_RETRY_SECONDS = 10


@login_not_required
@never_cache
def work(request: HttpRequest, token: str) -> HttpResponse:
    annotator = annotator_with(token)
    if annotator is None:
        return _wrong_link(request)
    project = annotator.project
    link = Link.objects.filter(pk=annotator.link_id or 0).select_related("batch").first()
    if not _is_known_by_browser(request, project, link):
        return _labelling_page(request, token, annotator, link)
    cookie = f"pssa_worker_{project.pk}"
    if earlier_id := _remembered(request, cookie, annotator):
        annotator, earlier = merging.recognise(annotator, earlier_id)
        if earlier and earlier.suspension and not annotator.seen_at:
            # The link stays unused, for whoever gets it from the platform next.
            return render(request, "work/paused.html", {"project": project, "annotator": earlier})
    response = _labelling_page(request, token, annotator, link)
    response.set_signed_cookie(
        cookie,
        str(annotator.pk),
        max_age=_REMEMBERED,
        path="/work/",
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )
    return response


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Prolific's shared link."""
    batch = batch_with(token)
    if batch is None:
        return _wrong_link(request)
    participant, submission = (request.GET.get(name, "").strip() for name in ("PROLIFIC_PID", "SESSION_ID"))
    try:
        return redirect("work", prolific.join(batch, participant, submission))
    except prolific.PlacesInUseError:
        response = render(request, "work/waiting.html", status=409)
        response["Refresh"] = _RETRY_SECONDS
        return response
    except ValidationError as error:
        return render(request, "work/invalid.html", {"reason": error.messages[0]}, status=400)


def keyed_choices(project: Project) -> list[tuple[str, list[str]]]:
    return list(zip(KEYS, project.choices, strict=False))


def _wrong_link(request: HttpRequest) -> HttpResponse:
    if too_many_wrong_links(request):
        return too_many_tries(request)
    return render(request, "work/invalid.html", {"reason": ""}, status=404)


def _labelling_page(
    request: HttpRequest, token: str, annotator: Annotator, link: Link | None
) -> HttpResponse:
    project = annotator.project
    is_screened = project.screens(annotator)
    context = {
        "token": token,
        "annotator": annotator,
        "link": link,
        "project": project,
        "introduce": (link or is_screened) and not annotator.answer_count and not annotator.suspension,
        "is_screened": is_screened,
        "practises": not annotator.qualified and live_checks(project, Check.Kind.PRACTICE).exists(),
        "has_checks": live_checks(project, Check.Kind.CHECK).exists(),
        "is_prolific": _is_prolific(link),
        "suspensions": Annotator.Suspension.choices,
        "flags": Assignment.Flag.choices,
        "choices": keyed_choices(project),
        "combinable": project.label_set.combinable,
    }
    return render(request, "work/label.html", context)


def _is_prolific(link: Link | None) -> bool:
    return bool(link and link.batch and link.batch.platform == Batch.Platform.PROLIFIC)


def _is_known_by_browser(request: HttpRequest, project: Project, link: Link | None) -> bool:
    """Prolific says who its participants are, and a manager who tries out links is not their worker."""
    if not link or not link.batch or _is_prolific(link):
        return False
    return not project.managers.filter(pk=request.user.pk or 0).exists()


def _remembered(request: HttpRequest, cookie: str, annotator: Annotator) -> int | None:
    """Return the id of another annotator who has used this browser."""
    others = annotator.project.annotators.exclude(pk=annotator.pk)
    not_from_prolific = others.exclude(platform_id__startswith=f"{Batch.Platform.PROLIFIC}:")
    remembered = not_from_prolific.filter(pk=request.get_signed_cookie(cookie, "0") or 0)
    return remembered.values_list("id", flat=True).first()
