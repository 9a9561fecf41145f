"""An annotator's round trip: save answers, move the loop on, lease more.

Those who come while the project is locked are served together, in one transaction.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils import timezone

from annotation_site.actions.crowd import links, practice, screening
from annotation_site.actions.labelling import leasing
from annotation_site.actions.labelling.answering import Answer, Saved, save_answers
from annotation_site.actions.labelling.group_commit import GroupCommit
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.labelling.taking import Lease
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.models import Annotator, Check, Link, Project, sql
from annotation_site.queries.labelling import queue
from annotation_site.queries.projects.plan import open_block

_IDLE_CALLS_A_SECOND = 70  # More would slow the very draw that they are waiting for.
_LONGEST_PAUSE = 15  # seconds
_STANDING = ("answer_count", "qualified", "suspension", "suspicion", "fast_answers", "skipping", "spent")


@dataclass
class Work:
    saved: Saved
    items: list[Lease] = field(default_factory=list)
    state: str = "open"  # or wait, or finished
    reason: str | None = None  # to wait: draft, paused, drawing, others; to be finished: suspended, quota
    practice: str | None = None  # how a round of it has just ended: passed or again
    link: Link | None = None
    pause: int = 0  # seconds to let pass before asking again, where many are waiting
    guideline_version: str = ""

    def finish(self, reason: str) -> None:
        self.state = "finished"
        self.reason = reason


@dataclass
class Visit:
    annotator: Annotator
    answers: Sequence[Answer]
    want: int
    leaving: bool = False
    finish: bool = False  # asks for the link's code, which is given if there is nothing to do
    result: Work | None = None


def work(visit: Visit) -> Work:
    _group_commit.call(visit.annotator.project_id, visit.annotator.pk, visit)
    if visit.result is None:
        raise PermissionDenied
    return visit.result


def work_together(visits: list[Visit]) -> None:
    """Serve different annotators of one project, and leave each one's result in their visit."""
    with locked(visits[0].annotator.project_id) as project:
        now = timezone.now()
        present = _still_invited(visits)
        saved, any_is_decided = save_answers(project, {each.annotator: each.answers for each in present}, now)
        results = _credit(project, saved, now)
        idle = _serve(project, present, results, now)
        has_abandoned = idle and project.serves_items and leasing.abandon_if_nobody_is_left(project, now)
        if any_is_decided or has_abandoned:
            advance(project)
        if idle:
            _explain_standstill(project, idle, now)
        for visit in present:
            _see_off(project, visit, results[visit.annotator], now)
    version = project.guideline_version
    for visit in present:
        visit.result = results[visit.annotator]
        visit.result.guideline_version = version


_group_commit = GroupCommit(work_together)


def _still_invited(visits: list[Visit]) -> list[Visit]:
    """Read their standing again under the lock, so that no lease goes to somebody just revoked or paused."""
    by_id = {visit.annotator.pk: visit for visit in visits}
    rows = sql.run(
        f"""SELECT id, {", ".join(_STANDING)} FROM annotation_site_annotator
        WHERE id IN {sql.placeholders(by_id)} AND NOT revoked""",
        *by_id,
    )
    for pk, *standing in rows:
        vars(by_id[pk].annotator).update(zip(_STANDING, standing, strict=True))
    return [by_id[row[0]] for row in rows]


def _credit(project: Project, saved: dict[Annotator, Saved], now: datetime) -> dict[Annotator, Work]:
    """Count each one's answers, and screen them."""
    gains = {person: own.gained for person, own in saved.items()}
    for person, gained in gains.items():
        person.answer_count += gained
    sql.update_each(
        Annotator, {each.pk: {"seen_at": now, "answer_count": each.answer_count} for each in saved}
    )
    paid_links = links.credit(project, gains, now)
    results = {person: Work(own, link=paid_links.get(person)) for person, own in saved.items()}
    for person, result in results.items():
        if project.screens(person):
            if not person.qualified and not person.suspension:
                result.practice = practice.judge(project, person)
            screening.judge(project, person, result.saved)
    return results


def _serve(
    project: Project, visits: list[Visit], results: dict[Annotator, Work], now: datetime
) -> list[Work]:
    """Give each their items. Return the results of those who could work, and have nothing to do."""
    idle = []
    wants = {}
    for visit in visits:
        annotator = visit.annotator
        result = results[annotator]
        want = _items_wanted(visit, result.link)
        if annotator.suspension:
            result.finish("suspended")
        elif result.link and result.link.closed_at:
            result.finish("quota")
        elif not annotator.rehearsal and not project.serves_items:
            idle.append(result)
        elif not annotator.qualified and project.screens(annotator):
            if _has_work_to_practise_for(project, annotator):
                result.items = leasing.lease_checks(project, annotator, Check.Kind.PRACTICE, want)
            else:
                idle.append(result)
        elif annotator.rehearsal:
            result.items = leasing.lease_checks(project, annotator, Check.Kind.SAMPLE, want)
            if want and not result.items:
                idle.append(result)
        elif want:
            wants[annotator] = want
        elif not queue.has_work(project, annotator):
            idle.append(result)
    for annotator, items in leasing.lease_items(project, wants, now).items():
        results[annotator].items = items
        if not items:
            idle.append(results[annotator])
    return idle


def _items_wanted(visit: Visit, link: Link | None) -> int:
    if visit.leaving:
        return 0
    return min(visit.want, link.quota - link.done) if link else visit.want


def _has_work_to_practise_for(project: Project, annotator: Annotator) -> bool:
    if annotator.rehearsal or project.state != Project.State.FINISHED:
        return True
    return queue.has_work(project, annotator)


def _explain_standstill(project: Project, idle: list[Work], now: datetime) -> None:
    is_finished = project.state == Project.State.FINISHED
    reason = None if is_finished else _reason_to_wait(project)
    pause = min(_LONGEST_PAUSE, queue.number_working(project, now) // _IDLE_CALLS_A_SECOND)
    for result in idle:
        result.state = "finished" if is_finished else "wait"
        result.reason = reason
        result.pause = pause


def _see_off(project: Project, visit: Visit, result: Work, now: datetime) -> None:
    """Close a link that has ended, and release the leases of somebody who will not answer them."""
    annotator = visit.annotator
    link = result.link
    gives_up = result.state == "wait" and (visit.finish or annotator.rehearsal)
    if link and (result.state == "finished" or gives_up) and links.has_earned_a_code(link, annotator):
        links.close(link, annotator, now)
        if gives_up:
            result.finish("quota")
    if link and visit.leaving:
        sql.update(Link, [link.pk], seen_at=None)
    if annotator.suspension or annotator.spent:
        leases = annotator.assignments.all()
    elif visit.leaving or (link and link.closed_at):
        leases = annotator.assignments.filter(Q(link=link) | Q(first_labels__isnull=False))
    else:
        return
    if release(project, leases):
        advance(project)


def _reason_to_wait(project: Project) -> str:
    if project.state != Project.State.RUNNING:
        return project.state
    return "others" if open_block(project) else "drawing"
