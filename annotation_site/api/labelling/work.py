"""The annotators' one endpoint. Answers are checked by hand, since a bad one must not reject its batch."""

from typing import Any, NamedTuple, TypeGuard

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import NotAuthenticated, NotFound, PermissionDenied, ValidationError
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from annotation_site.actions.labelling import work as actions
from annotation_site.actions.labelling.answering import Answer, recall
from annotation_site.actions.labelling.taking import Lease
from annotation_site.api.labelling import disguise
from annotation_site.api.labelling.work_serializers import (
    MAX_COMMENT_LENGTH,
    MOST_ANSWERS,
    MOST_ITEMS,
    USUAL_ITEMS,
    VisitSerializer,
    WorkSerializer,
)
from annotation_site.models import Annotator, Assignment, Link
from annotation_site.queries.labelling.queue import own_progress
from annotation_site.queries.pool.contexts import surroundings
from pssa_core.crowd.screening import SKIPS_TO_WARN
from pssa_core.text import storable


@extend_schema(request=VisitSerializer, responses=WorkSerializer)
@api_view(["POST"])
@permission_classes([AllowAny])
def work(request: Request, project_id: int) -> Response:
    """Save answers and lease items, with an annotator's token."""
    annotator = _annotator(request, project_id)
    body: Any = request.data
    if not isinstance(body, dict):
        raise ValidationError(_("Send a JSON object."))
    given = body.get("answers", [])
    want = body.get("want", USUAL_ITEMS)
    if not isinstance(given, list) or len(given) > MOST_ANSWERS:
        raise ValidationError({"answers": _("Send a list of %(limit)s at most.") % {"limit": MOST_ANSWERS}})
    if not _is_natural(want):
        raise ValidationError({"want": _("Send a whole number, zero or more.")})

    recalled = body.get("recall", [])
    if not isinstance(recalled, list) or len(recalled) > MOST_ITEMS or not all(map(_is_natural, recalled)):
        raise ValidationError({"recall": _("Send a list of %(limit)s at most.") % {"limit": MOST_ITEMS}})

    key = annotator.disguise_key
    parsed = [_parse(key, answer) for answer in given]
    readable = [each for each in parsed if isinstance(each, _Readable)]
    numbers = {each.answer.item: each.number for each in readable}
    visit = actions.Visit(
        annotator,
        [each.answer for each in readable],
        min(want, MOST_ITEMS),
        leaving=body.get("release") is True,
        finish=body.get("finish") is True,
    )
    result = actions.work(visit)
    rejections = [each for each in parsed if isinstance(each, _Rejected)]
    rejections += [_Rejected(numbers[item], reason) for item, reason in result.saved.rejections]
    around = surroundings([lease.sentence for lease in result.items if lease.sentence])
    reply = {
        "state": result.state,
        "reason": result.reason,
        "items": [_item(key, lease, around) for lease in result.items],
        "rejected": [rejection._asdict() for rejection in rejections],
        "guideline_version": result.guideline_version,
    }
    extras = {
        "feedback": [{**each._asdict(), "item": numbers[each.item]} for each in result.saved.feedback],
        "practice": result.practice,
        "pause": result.pause,
        "suspension": annotator.suspension,
        "warning": "skipping" if annotator.skipping >= SKIPS_TO_WARN else None,
        "link": result.link and _link(result.link),
        "stored": recalled and _stored(annotator, recalled),
    }
    progress = own_progress(annotator) if body.get("progress") is True else {}
    return Response({**reply, **{name: value for name, value in extras.items() if value}, **progress})


def _item(key: int, lease: Lease, around: dict[int, Any]) -> dict[str, object]:
    extras = {lease.note: bool(lease.note), "context": around.get(lease.sentence or 0)}
    return {
        "item": disguise.shown(key, lease.item),
        "text": lease.text,
        **{name: value for name, value in extras.items() if value},
    }


def _link(link: Link) -> dict[str, object]:
    """The code and the completion URL are sent only once they are earned."""
    figures = {"done": link.done, "quota": link.quota}
    if not link.closed_at:
        return {**figures, "code": None}
    url = link.batch and link.batch.completion_url
    return {**figures, "code": link.code, **({"completion_url": url} if url else {})}


def _stored(annotator: Annotator, numbers: list[int]) -> list[dict[str, object]]:
    by_reference = {disguise.reference(annotator.disguise_key, number): number for number in numbers}
    answers = recall(annotator, list(by_reference))
    return [{**answer._asdict(), "item": by_reference[answer.item]} for answer in answers]


def _annotator(request: Request, project_id: int) -> Annotator:
    if not request.successful_authenticator:
        raise NotAuthenticated
    annotator = request.auth
    if not isinstance(annotator, Annotator):
        raise PermissionDenied(_("Use an annotator's token."))
    if annotator.project_id != project_id:
        raise NotFound
    return annotator


class _Readable(NamedTuple):
    number: int  # of the item, as the annotator sent it
    answer: Answer


class _Rejected(NamedTuple):
    item: int | None
    reason: str


def _parse(key: int, answer: object) -> _Readable | _Rejected:
    if not isinstance(answer, dict) or not _is_natural(item := answer.get("item")):
        return _Rejected(None, "malformed")
    labels = answer.get("labels")
    revision = answer.get("revision")
    seconds = answer.get("seconds")
    flag = answer.get("flag") or ""
    comment = answer.get("comment") or ""
    if (
        (revision is not None and not _is_natural(revision))
        or (seconds is not None and not (type(seconds) in (int, float) and 0 <= seconds < 2**63))
        or flag not in ("", *Assignment.Flag.values)
        or not isinstance(comment, str)
    ):
        return _Rejected(item, "malformed")
    if answer.get("skip") is True or (flag and not labels):
        labels = None
    elif not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
        return _Rejected(item, "invalid_labels")
    comment = storable(comment[:MAX_COMMENT_LENGTH])
    return _Readable(item, Answer(disguise.reference(key, item), labels, revision, seconds, flag, comment))


def _is_natural(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 2**63
