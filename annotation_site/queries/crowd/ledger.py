"""The paid links, the claims to be paid for them, and the merges that those claims propose."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.utils.timezone import localtime

from annotation_site.models import Annotator, Claim, CodeList, Link, Merge, Project
from annotation_site.models.ledger import VERDICTS
from annotation_site.models.people import pseudonym
from pssa_core.crowd.claims import id_key
from pssa_core.crowd.verdicts import APPROVE, REJECT, Reason

COLUMNS = [
    "line", "worker", "task", "code", "verdict", "reason", "annotator", "link",
    "done", "quota", "yen", "approved_at", "likely_code", "list", "id", "name",
]  # fmt: skip


class SameWorker(NamedTuple):
    """One worker handed in the links of both of these annotators."""

    worker: str
    one: Annotator
    other: Annotator


def paid_links(project: Project) -> QuerySet[Link]:
    return Link.objects.filter(batch__project=project)


def links_with_outcome(project: Project) -> QuerySet[Any]:
    """Return the paid links, each with `is_approved` and `is_refused`.

    A link is refused if a manager or Prolific has turned its own worker down, and no other claim is left.
    """
    claims = Claim.objects.filter(link=OuterRef("pk"))
    turned_down = Q(verdict=REJECT, reason__in=[Reason.OVERRULED, Reason.RETURNED])
    by_its_worker = Q(given_link="") | Q(given_link=OuterRef("name"))
    worker_is_turned_down = Exists(claims.filter(turned_down, by_its_worker))
    has_a_claim_left = Exists(claims.exclude(verdict=REJECT))
    return paid_links(project).annotate(
        is_approved=Exists(claims.filter(verdict=APPROVE)),
        is_refused=worker_is_turned_down & ~has_a_claim_left,
    )


def unclaimed_links(project: Project) -> QuerySet[Link]:
    """Return the links that were worked on and have ended, but whose code nobody has handed in."""
    return paid_links(project).filter(claims=None, done__gt=0).exclude(closed_at=None)


def claims_in(project: Project, code_list: CodeList | None = None) -> QuerySet[Claim]:
    """Return the claims of one list, or of all.

    Those that wait for the manager come first, and the rivals for one link come together.
    """
    claims = project.claims.select_related("link__batch")
    if code_list:
        claims = claims.filter(lines__has_key=str(code_list.pk))
    by_verdict = [When(verdict=verdict, then=place) for place, verdict in enumerate(VERDICTS)]
    rank = Case(When(reason=Reason.APPROVED_A_COPY, then=0), *by_verdict)
    return claims.order_by(rank, "link_id", "task", "worker", "id")


def as_row(claim: Claim, code_list: CodeList | None = None) -> dict[str, Any]:
    """Return the claim's value for each of COLUMNS. Its line is the one in that list, or in its latest."""
    list_id = code_list.pk if code_list else claim.latest_list
    row = dict.fromkeys(COLUMNS) | {
        "line": claim.lines.get(str(list_id)),
        "worker": claim.worker,
        "task": claim.task,
        "code": claim.typed,
        "verdict": claim.verdict,
        "reason": claim.reason,
        "list": list_id,
        "id": claim.pk,
        "name": claim.name,
    }
    if claim.approved_at:
        row["approved_at"] = localtime(claim.approved_at).isoformat(timespec="seconds")
    if link := claim.link:
        assert link.batch  # Only a rehearsal's link has none.
        row |= {
            "annotator": pseudonym(link.annotator_id),
            "link": link.name,
            "done": link.done,
            "quota": link.quota,
            "yen": link.batch.price,
            "likely_code": link.code if claim.likely_link == link.name else None,
        }
    return row


def standing_merges(project: Project) -> QuerySet[Merge]:
    return project.merges.filter(is_undone=False).select_related("kept", "gone")


def same_workers(project: Project) -> list[SameWorker]:
    """Return the merges that the lists propose. Each pairs a worker's first annotator with a later one."""
    groups = [group for group in _annotators_of_each_worker(project) if len(group) > 1]
    annotators = project.annotators.in_bulk({pk for group in groups for pk in group})
    proposals = []
    for group in groups:
        first, *later = sorted(group)
        proposals += [SameWorker(group[first], annotators[first], annotators[pk]) for pk in later]
    return proposals


def _annotators_of_each_worker(project: Project) -> list[dict[int, str]]:
    """For each worker, map the ids of the annotators whose links they did to their own id as it was written.

    A rejected or contested claim proves nothing.
    """
    did_the_work = Q(verdict=APPROVE) | Q(reason__in=[Reason.UNFINISHED, Reason.FAILED_CHECKS])
    tells_nothing = Q(worker="") | Q(link=None) | Q(reason=Reason.APPROVED_A_COPY)
    claims = project.claims.filter(did_the_work).exclude(tells_nothing).order_by("link__annotator")
    rows = claims.values_list("link__batch__platform", "worker", "link__annotator")
    groups: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for platform, worker, annotator_id in rows:
        groups[platform, id_key(worker)][annotator_id] = worker
    return list(groups.values())
