"""One round trip of an annotator: save answers, move the loop on, lease more."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation_site.actions import leasing
from annotation_site.actions.answering import Answer, Rejection, save_answers
from annotation_site.actions.locking import locked
from annotation_site.actions.loop import advance
from annotation_site.actions.settling import release
from annotation_site.models import Annotator, Project, sql
from annotation_site.queries import queue
from annotation_site.queries.plan import open_block


@dataclass(frozen=True)
class Work:
    state: str  # open, wait or finished
    reason: str | None  # for waiting: draft, paused, drawing or others
    items: list[tuple[int, str]]
    rejections: list[Rejection]


def work(annotator: Annotator, answers: Sequence[Answer], want: int, *, leaving: bool = False) -> Work:
    with locked(annotator.project_id) as project:
        now = timezone.now()
        gained, rejections = save_answers(project, annotator, answers, now)
        _record_visit(annotator, gained, now)
        if leaving:
            release(project, annotator.assignments.all())
        items, idle, abandoned = [], True, False
        if project.serves_items:
            if want and not leaving:
                items = leasing.lease(project, annotator, want, now)
                idle = not items
            else:
                idle = not queue.has_work(project, annotator)
            abandoned = idle and leasing.abandon_if_nobody_is_left(project, now)
        if answers or abandoned:
            advance(project)
        if not idle:
            return Work("open", None, items, rejections)
        if project.state == Project.State.FINISHED:
            return Work("finished", None, [], rejections)
        return Work("wait", _reason_to_wait(project), [], rejections)


def _record_visit(annotator: Annotator, gained: int, now: datetime) -> None:
    # Revocation is checked again under the lock, so that a revoked annotator leaves no lease behind.
    if not sql.run(
        """UPDATE annotation_site_annotator SET seen_at = %s, answer_count = answer_count + %s
        WHERE id = %s AND NOT revoked RETURNING id""",
        sql.stored(Annotator, "seen_at", now),
        gained,
        annotator.pk,
    ):
        raise PermissionDenied


def _reason_to_wait(project: Project) -> str:
    if project.state != Project.State.RUNNING:
        return project.state
    return "others" if open_block(project) else "drawing"
