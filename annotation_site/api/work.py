"""The annotators' one endpoint. Answers are checked by hand, since a bad one must not reject its batch."""

from dataclasses import asdict
from typing import Any, TypeGuard

from django.utils.translation import gettext as _
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import NotAuthenticated, NotFound, PermissionDenied, ValidationError
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions import work as actions
from annotation_site.actions.answering import Answer, Rejection
from annotation_site.models import Annotator
from annotation_site.queries.queue import own_progress

MOST_ANSWERS = 1000
MOST_ITEMS = 200
USUAL_ITEMS = 10


@api_view(["POST"])
@permission_classes([AllowAny])
def work(request: Request, project_id: int) -> Response:
    annotator = _annotator(request, project_id)
    body: Any = request.data
    if not isinstance(body, dict):
        raise ValidationError(_("Send a JSON object."))
    given, want = body.get("answers", []), body.get("want", USUAL_ITEMS)
    if not isinstance(given, list) or len(given) > MOST_ANSWERS:
        raise ValidationError({"answers": _("Send a list of %(limit)s at most.") % {"limit": MOST_ANSWERS}})
    if not _is_natural(want):
        raise ValidationError({"want": _("Send a whole number, zero or more.")})

    parsed = [_parse(answer) for answer in given]
    answers = [answer for answer in parsed if isinstance(answer, Answer)]
    result = actions.work(annotator, answers, min(want, MOST_ITEMS), leaving=body.get("release") is True)
    rejections = [answer for answer in parsed if isinstance(answer, Rejection)] + result.rejections
    return Response(
        {
            "state": result.state,
            "reason": result.reason,
            "items": [{"item": item, "text": text} for item, text in result.items],
            "rejected": [asdict(rejection) for rejection in rejections],
            **(own_progress(annotator) if body.get("progress") is True else {}),
        }
    )


def _annotator(request: Request, project_id: int) -> Annotator:
    if not request.successful_authenticator:
        raise NotAuthenticated
    annotator = request.auth
    if not isinstance(annotator, Annotator):
        raise PermissionDenied(_("Use an annotator's token."))
    if annotator.project_id != project_id:
        raise NotFound
    return annotator


def _parse(answer: object) -> Answer | Rejection:
    if not isinstance(answer, dict) or not _is_natural(item := answer.get("item")):
        return Rejection(None, "malformed")
    labels, revision = answer.get("labels"), answer.get("revision")
    if revision is not None and not _is_natural(revision):
        return Rejection(item, "malformed")
    if answer.get("skip") is True:
        return Answer(item, None, revision)
    if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
        return Rejection(item, "invalid_labels")
    return Answer(item, labels, revision)


def _is_natural(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 2**63
