"""The labelling page, and the way to it from Prolific.

The page's address holds the annotator's token, so there is no session that could expire.
"""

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

KEYS = "1234567890QWT"  # The choices get these keys, in this order.
_BROWSER_REMEMBERED_FOR = timedelta(days=180)
_RETRY_SECONDS = 10


@login_not_required
@never_cache
def work(request: HttpRequest, token: str) -> HttpResponse:
    annotator = annotator_with(token)
    if annotator is None:
        return _wrong_link(request)
    project = annotator.project
    paid_link = _paid_link_of(annotator)
    if not _is_known_by_browser(request, project, paid_link):
        return _labelling_page(request, token, annotator, paid_link)

    if earlier_id := _earlier_annotator_in_browser(request, annotator):
        annotator, earlier = merging.recognise(annotator, earlier_id)
        if earlier and earlier.suspension and not annotator.seen_at:
            # The link stays unused, for whoever gets it from the platform next.
            return render(request, "work/paused.html", {"project": project, "annotator": earlier})
    response = _labelling_page(request, token, annotator, paid_link)
    _remember_in_browser(response, annotator)
    return response


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Send a participant who came by Prolific's shared link on to a labelling page of their own."""
    batch = batch_with(token)
    if batch is None:
        return _wrong_link(request)
    participant = request.GET.get("PROLIFIC_PID", "").strip()
    submission = request.GET.get("SESSION_ID", "").strip()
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
    is_about_to_begin = not annotator.answer_count and not annotator.suspension
    context = {
        "token": token,
        "annotator": annotator,
        "link": link,
        "project": project,
        "introduce": (link or is_screened) and is_about_to_begin,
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


def _paid_link_of(annotator: Annotator) -> Link | None:
    if annotator.link_id is None:
        return None
    return Link.objects.filter(pk=annotator.link_id).select_related("batch").first()


def _is_prolific(link: Link | None) -> bool:
    return bool(link and link.batch and link.batch.platform == Batch.Platform.PROLIFIC)


def _is_known_by_browser(request: HttpRequest, project: Project, link: Link | None) -> bool:
    """Return whether a cookie should tell that two paid links were opened by one worker.

    Prolific says who its participants are, and a manager who tries out links is not their worker.
    """
    if not link or not link.batch or _is_prolific(link):
        return False
    is_a_manager = request.user.is_authenticated and project.managers.filter(pk=request.user.pk).exists()
    return not is_a_manager


def _earlier_annotator_in_browser(request: HttpRequest, annotator: Annotator) -> int | None:
    """Return the id of another annotator who has used this browser."""
    remembered_id = request.get_signed_cookie(_cookie_name(annotator), default=None)
    if not remembered_id:
        return None
    others = annotator.project.annotators.exclude(pk=annotator.pk)
    not_from_prolific = others.exclude(platform_id__startswith=f"{Batch.Platform.PROLIFIC}:")
    return not_from_prolific.filter(pk=remembered_id).values_list("id", flat=True).first()


def _remember_in_browser(response: HttpResponse, annotator: Annotator) -> None:
    response.set_signed_cookie(
        _cookie_name(annotator),
        str(annotator.pk),
        max_age=_BROWSER_REMEMBERED_FOR,
        path="/work/",
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def _cookie_name(annotator: Annotator) -> str:
    return f"pssa_worker_{annotator.project_id}"
