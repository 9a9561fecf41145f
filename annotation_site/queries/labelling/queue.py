"""Who is there, and which items they can still answer."""

import time
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from annotation_site.models import Annotator, Assignment, Item, Project, sql

# A page in use calls every ten seconds. Somebody silent for longer than this can lose their leases.
WORKING_WITHIN = timedelta(seconds=30)
# An item that needs a further answer waits this long for somebody who has just left, or just been invited.
AROUND_WITHIN = timedelta(minutes=5)
_MANY_ITEMS = 1000
_SECONDS_TO_KEEP_TOTALS = 2


class OpenTotals(NamedTuple):
    items: int
    missing: int  # answers
    at: float


_open_totals: dict[int, OpenTotals] = {}


def invited(project: Project) -> QuerySet[Annotator]:
    return project.annotators.filter(revoked=False, spent=False, rehearsal=False, suspension="")


def working(project: Project, now: datetime) -> QuerySet[Annotator]:
    return invited(project).filter(seen_at__gte=now - WORKING_WITHIN)


def number_working(project: Project, now: datetime) -> int:
    [(number,)] = sql.run(
        """SELECT COUNT(*) FROM annotation_site_annotator
        WHERE project_id = %s AND NOT (revoked OR spent OR rehearsal)
        AND suspension = '' AND seen_at >= %s""",
        project.pk,
        sql.adapt(now - WORKING_WITHIN),
    )
    return int(number)


def silent_holders(project: Project, since: datetime) -> list[int]:
    """Return the ids of those who have fallen silent with an item in hand."""
    rows = sql.run(
        """SELECT id FROM annotation_site_annotator p WHERE project_id = %s AND seen_at < %s AND (
            SELECT 1 FROM annotation_site_assignment
            WHERE annotator_id = p.id AND state = 'held' AND item_id IS NOT NULL LIMIT 1
        ) = 1""",
        project.pk,
        sql.adapt(since),
    )
    return [pk for (pk,) in rows]


def around(project: Project, now: datetime) -> list[int]:
    recent = Q(seen_at__gte=now - AROUND_WITHIN) | Q(invited_at__gte=now - AROUND_WITHIN)
    return list(invited(project).filter(recent).values_list("id", flat=True))


def open_items(project: Project) -> QuerySet[Item]:
    return Item.objects.filter(project=project, state=Item.State.OPEN)


def open_totals(project_id: int) -> OpenTotals:
    """Count the open items. Where there are many, that is slow and need not be exact, so a count is kept."""
    known = _open_totals.get(project_id)
    if not known or known.items < _MANY_ITEMS or time.monotonic() > known.at + _SECONDS_TO_KEEP_TOTALS:
        [(items, missing)] = sql.run(
            """SELECT COUNT(*), COALESCE(SUM(missing), 0) FROM annotation_site_item
            WHERE project_id = %s AND state = 'open'""",
            project_id,
        )
        known = _open_totals[project_id] = OpenTotals(items, int(missing), time.monotonic())
    return known


def answerable(items: QuerySet[Item], annotator_ids: list[int]) -> QuerySet[Item]:
    """Return the items that at least one of these annotators has not answered or skipped."""
    return items.alias(handled=_times_handled(annotator__in=annotator_ids)).filter(
        handled__lt=len(annotator_ids)
    )


def short_of_first_round(items: QuerySet[Item]) -> QuerySet[Item]:
    """Return the items that fewer people than `votes` have answered or skipped."""
    return items.alias(handled=_times_handled(discarded=False)).filter(handled__lt=F("votes"))


def with_counted_answers(items: QuerySet[Item]) -> QuerySet[Any]:
    return items.annotate(counted_answers=_times_handled(counted=True))


def has_work(project: Project, annotator: Annotator) -> bool:
    return annotator.assignments.filter(state=Assignment.State.HELD).exists() or can_lease(project, annotator)


def can_lease(project: Project, annotator: Annotator) -> bool:
    return answerable(open_items(project), [annotator.pk]).filter(unleased__gt=0).exists()


def own_progress(annotator: Annotator) -> dict[str, int]:
    """Return their number of answers, the current block, and how many open items they could still answer."""
    [(blocks, handled)] = sql.run(
        """SELECT (SELECT COUNT(*) FROM annotation_site_block WHERE project_id = %s), COUNT(*)
        FROM annotation_site_assignment a WHERE annotator_id = %s AND state IN ('answered', 'skipped')
        AND (SELECT state FROM annotation_site_item WHERE id = a.item_id) = 'open'""",
        annotator.project_id,
        annotator.pk,
    )
    left = max(0, open_totals(annotator.project_id).items - handled)
    return {"answered": annotator.answer_count, "block": blocks, "left": left}


def _times_handled(**conditions: object) -> Subquery:
    handled = Assignment.objects.filter(item=OuterRef("pk"), state__in=Assignment.HANDLED, **conditions)
    return Subquery(handled.values(total=Func("id", function="COUNT", output_field=IntegerField())))
