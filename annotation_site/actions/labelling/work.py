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
from annotation_site.actions.labelling.group_commit import Grouper
from annotation_site.actions.labelling.leasing import GroupLeases, Lease
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.locking import locked
from annotation_site.actions.projects.loop import advance
from annotation_site.models import Annotator, Check, Link, Project, sql
from annotation_site.queries.crowd.checks import live_checks
from annotation_site.queries.labelling import queue
from annotation_site.queries.projects.plan import open_block

_IDLE_CALLS_A_SECOND = 70  # More would slow the very draw that they are waiting for.
_LONGEST_PAUSE = 15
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


@dataclass
class Visit:
    annotator: Annotator
    answers: Sequence[Answer]
    want: int
    leaving: bool = False
    finish: bool = False  # asks for the link's code, which is given if there is nothing to do
    result: Work | None = None


def work(visit: Visit) -> Work:
    _grouper.call(visit.annotator.project_id, visit.annotator.pk, visit)
    if visit.result is None:
        raise PermissionDenied
    return visit.result


def work_together(visits: list[Visit]) -> None:
    with sql.pipelined(), locked(visits[0].annotator.project_id, savepoint=False) as project:
        now, present = timezone.now(), _still_invited(visits)
        saved, decided = save_answers(project, {visit.annotator: visit.answers for visit in present}, now)
        served = [
            (visit, _credit(project, visit.annotator, saved[visit.annotator], now)) for visit in present
        ]
        group_leases = GroupLeases(project, [visit.annotator for visit in present], now)
        idle = [result for visit, result in served if not _serve(project, group_leases, visit, result)]
        if (idle and project.serves_items and leasing.abandon_if_nobody_is_left(project, now)) or decided:
            advance(project)
        if idle:
            finished = project.state == Project.State.FINISHED
            standstill = ("finished", None) if finished else ("wait", _reason_to_wait(project))
            pause = min(_LONGEST_PAUSE, queue.number_working(project, now) // _IDLE_CALLS_A_SECOND)
            for result in idle:
                (result.state, result.reason), result.pause = standstill, pause
        for visit, result in served:
            _see_off(project, visit, result, now)
    version = project.guideline_version
    for visit, result in served:
        result.guideline_version = version
        visit.result = result


_grouper = Grouper(work_together)


def _still_invited(visits: list[Visit]) -> list[Visit]:
    # Their standing is read again under the lock, so that no lease goes to somebody just revoked or paused.
    by_id = {visit.annotator.pk: visit for visit in visits}
    rows = sql.run_prepared(
        f"""SELECT id, {", ".join(_STANDING)} FROM annotation_site_annotator
        WHERE id IN {sql.placeholders(by_id)} AND NOT revoked""",
        *by_id,
    )
    for pk, *standing in rows:
        vars(by_id[pk].annotator).update(zip(_STANDING, standing, strict=True))
    return [by_id[row[0]] for row in rows]


def _credit(project: Project, annotator: Annotator, saved: Saved, now: datetime) -> Work:
    annotator.answer_count += saved.gained
    sql.update(Annotator, [annotator.pk], seen_at=now, answer_count=annotator.answer_count)
    result = Work(saved, link=links.credit(project, annotator, saved.gained, now))
    if project.screens(annotator):
        if not annotator.qualified and not annotator.suspension:
            result.practice = practice.judge(project, annotator)
        screening.judge(project, annotator, saved)
    return result


def _serve(project: Project, group_leases: GroupLeases, visit: Visit, result: Work) -> bool:
    """False when they could work, and there is nothing for them to do."""
    annotator, link = visit.annotator, result.link
    if annotator.suspension or (link and link.closed_at):
        result.state, result.reason = "finished", "suspended" if annotator.suspension else "quota"
        return True
    want = 0 if visit.leaving else min(visit.want, link.quota - link.done) if link else visit.want
    if not annotator.rehearsal and not project.serves_items:
        return False
    if not annotator.qualified and project.screens(annotator):
        if project.state == Project.State.FINISHED and not (
            annotator.rehearsal or queue.has_work(project, annotator)
        ):
            return False
        result.items = leasing.lease_all(annotator, live_checks(project, Check.Kind.PRACTICE), want)
        return True
    if annotator.rehearsal:
        result.items = leasing.lease_all(annotator, live_checks(project, Check.Kind.SAMPLE), want)
        return bool(result.items) or not want
    if not want:
        return queue.has_work(project, annotator)
    result.items = group_leases.lease(annotator, want)
    return bool(result.items)


def _see_off(project: Project, visit: Visit, result: Work, now: datetime) -> None:
    annotator, link = visit.annotator, result.link
    gives_up = result.state == "wait" and (visit.finish or annotator.rehearsal)
    if link and (result.state == "finished" or gives_up) and links.has_earned_a_code(link, annotator):
        links.close(link, annotator, now)
        if gives_up:
            result.state, result.reason = "finished", "quota"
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
