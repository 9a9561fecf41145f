"""The paid links, and the claims to be paid for them."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils.timezone import localtime

from annotation_site.models import Annotator, Claim, CodeList, Link, Merge, Project
from annotation_site.models.ledger import VERDICTS
from annotation_site.models.people import pseudonym
from pssa_core.crowd.claims import id_key
from pssa_core.crowd.verdicts import APPROVE, REJECT, Reason

COLUMNS = ["line", "worker", "task", "code", "verdict", "reason", "annotator", "link", "done", "quota"]
COLUMNS += ["yen", "approved_at", "likely_code", "list", "id", "name"]


class SameWorker(NamedTuple):
    """Two annotators whose links were handed in by one worker."""

    worker: str
    one: Annotator
    other: Annotator


def paid_links(project: Project) -> QuerySet[Link]:
    return Link.objects.filter(batch__project=project)


def links_with_outcome(project: Project) -> QuerySet[Any]:
    """Each has `is_approved`, and `is_refused` if a manager or Prolific has turned its own worker down."""
    claims = Claim.objects.filter(link=OuterRef("pk"))
    turned_down = Q(verdict=REJECT, reason__in=[Reason.OVERRULED, Reason.RETURNED])
    by_its_worker = Q(given_link="") | Q(given_link=OuterRef("name"))
    return paid_links(project).annotate(
        is_approved=Exists(claims.filter(verdict=APPROVE)),
        is_refused=Exists(claims.filter(turned_down, by_its_worker))
        & ~Exists(claims.exclude(verdict=REJECT)),
    )


def unclaimed_links(project: Project) -> QuerySet[Link]:
    return paid_links(project).filter(claims=None, done__gt=0).exclude(closed_at=None)


def claims_in(project: Project, code_list: CodeList | None = None) -> QuerySet[Claim]:
    """Those that wait for the manager come first, and the rivals for one link come together."""
    claims = project.claims.select_related("link__batch")
    if code_list:
        claims = claims.filter(lines__has_key=str(code_list.pk))
    by_verdict = [When(verdict=verdict, then=place) for place, verdict in enumerate(VERDICTS)]
    rank = Case(When(reason=Reason.APPROVED_A_COPY, then=0), *by_verdict)
    return claims.order_by(rank, "link_id", "task", "worker", "id")


def as_row(claim: Claim, code_list: CodeList | None = None) -> dict[str, Any]:
    """Its `line` is in that list, or else in the latest that it was in."""
    list_id = code_list.pk if code_list else claim.latest_list
    row = dict.fromkeys(COLUMNS) | {
        "line": claim.lines.get(str(list_id)),
        "worker": claim.worker,
        "task": claim.task,
        "code": claim.typed,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "approved_at": claim.approved_at and localtime(claim.approved_at).isoformat(timespec="seconds"),
        "list": list_id,
        "id": claim.pk,
        "name": claim.name,
    }
    if link := claim.link:
        assert link.batch
        row |= {"annotator": pseudonym(link.annotator_id), "link": link.name}
        row |= {"done": link.done, "quota": link.quota, "yen": link.batch.price}
        row["likely_code"] = link.code if claim.likely_link == link.name else None
    return row


def standing_merges(project: Project) -> QuerySet[Merge]:
    return project.merges.filter(is_undone=False).select_related("kept", "gone")


def same_workers(project: Project) -> list[SameWorker]:
    """Return the merges that the lists propose. A rejected or contested claim proves nothing."""
    sure = Q(verdict=APPROVE) | Q(reason__in=[Reason.UNFINISHED, Reason.FAILED_CHECKS])
    claims = (
        project.claims.filter(sure)
        .exclude(Q(worker="") | Q(link=None) | Q(reason=Reason.APPROVED_A_COPY))
        .order_by("link__annotator")
    )
    holders: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for platform, worker, annotator in claims.values_list(
        "link__batch__platform", "worker", "link__annotator"
    ):
        holders[platform, id_key(worker)][annotator] = worker
    shared = [own for own in holders.values() if len(own) > 1]
    people = project.annotators.in_bulk({pk for own in shared for pk in own})
    return [
        SameWorker(own[first], people[first], people[other])
        for own in shared
        for first in [min(own)]
        for other in own
        if other != first
    ]
