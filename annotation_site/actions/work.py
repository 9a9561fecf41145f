"""One round trip of an annotator: save answers, move the loop on, lease more."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation_site.actions import leasing, links, practice, screening
from annotation_site.actions.answering import Answer, Saved, save_answers
from annotation_site.actions.leasing import Lease
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.settling import release
from annotation_site.models import Annotator, Link, Project, sql
from annotation_site.queries import queue
from annotation_site.queries.plan import open_block

_STANDING = ("answer_count", "qualified", "suspension", "suspicion", "haste")


@dataclass
class Work:
    saved: Saved
    items: list[Lease]
    state: str = "open"  # or wait, or finished
    reason: str | None = None  # to wait: draft, paused, drawing, others; to be finished: suspended, quota
    practice: str | None = None  # how a round of it has just ended: passed or again
    link: Link | None = None


def work(
    annotator: Annotator, answers: Sequence[Answer], want: int, *, leaving: bool = False, finish: bool = False
) -> Work:
    """`finish` asks for the link's code, which is given if there is nothing to do."""
    with locked(annotator.project_id) as project:
        now = timezone.now()
        saved = save_answers(project, annotator, answers, now)
        _record_visit(annotator, saved.gained, now)
        result = Work(saved, [], link=links.credit(annotator, saved.gained, now))
        if project.screens(annotator):
            if not annotator.qualified and not annotator.suspension:
                result.practice = practice.judge(project, annotator)
            screening.judge(project, annotator, saved)
        if annotator.suspension or (result.link and result.link.closed_at):
            result.state, result.reason = "finished", "suspended" if annotator.suspension else "quota"
            idle = False
        else:
            room = min(want, result.link.quota - result.link.done) if result.link else want
            idle = not _serve(project, annotator, result, 0 if leaving else room, now)
        abandoned = idle and project.serves_items and leasing.abandon_if_nobody_is_left(project, now)
        if answers or abandoned:
            advance(project)
        if idle:
            finished = project.state == Project.State.FINISHED
            result.state, result.reason = (
                ("finished", None) if finished else ("wait", _reason_to_wait(project))
            )
        if result.link and (result.state == "finished" or (idle and (finish or annotator.rehearsal))):
            links.close(result.link, annotator, now)
            result.state, result.reason = "finished", "quota" if result.state == "wait" else result.reason
        if (leaving or annotator.suspension or annotator.spent) and release(
            project, annotator.assignments.all()
        ):
            advance(project)
        return result


def _serve(project: Project, annotator: Annotator, result: Work, want: int, now: datetime) -> bool:
    """False when there is nothing for them to do."""
    if not annotator.rehearsal and not project.serves_items:
        return False
    if not annotator.qualified and project.screens(annotator):
        if project.state == Project.State.FINISHED and not (
            annotator.rehearsal or queue.has_work(project, annotator)
        ):
            return False
        result.items = leasing.lease_all(annotator, practice.practice_items(project), want)
        return True
    if annotator.rehearsal:
        result.items = leasing.lease_all(annotator, project.checks.filter(kind="sample"), want)
        return bool(result.items) or not want
    if not want:
        return queue.has_work(project, annotator)
    result.items = leasing.lease(project, annotator, want, now)
    return bool(result.items)


def _record_visit(annotator: Annotator, gained: int, now: datetime) -> None:
    # Their standing is read again under the lock, so that no lease goes to somebody just revoked or paused.
    rows = sql.run(
        f"""UPDATE annotation_site_annotator SET seen_at = %s, answer_count = answer_count + %s
        WHERE id = %s AND NOT revoked RETURNING {", ".join(_STANDING)}""",
        sql.stored(Annotator, "seen_at", now),
        gained,
        annotator.pk,
    )
    if not rows:
        raise PermissionDenied
    vars(annotator).update(zip(_STANDING, rows[0], strict=True))


def _reason_to_wait(project: Project) -> str:
    if project.state != Project.State.RUNNING:
        return project.state
    return "others" if open_block(project) else "drawing"
