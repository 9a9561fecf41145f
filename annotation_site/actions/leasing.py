"""Lease items to an annotator. The caller holds the project's lock.

A lease has no end of its own. It is taken away only when its holder has been silent for a while and
somebody else has nothing to do, which happens near the end of a block.
"""

import math
from datetime import datetime

from django.db.models import F, Sum

from annotation_site.actions.settling import release, settle
from annotation_site.models import Annotator, Assignment, Item, Project
from annotation_site.queries import queue


def lease(project: Project, annotator: Annotator, want: int, now: datetime) -> list[tuple[int, str]]:
    """The id and text of up to `want` items that the annotator now holds, earlier leases first."""
    leases = Assignment.objects.filter(annotator=annotator, state=Assignment.State.HELD)
    held = list(leases.order_by("id").values_list("item_id", "item__post__text")[:want])
    if len(held) < want:
        share = _fair_share(project, want, now)
        held += _take(project, annotator, share - len(held))
        if not held and _reclaim(project, annotator, now):
            held = _take(project, annotator, share)
    return held


def abandon_if_nobody_is_left(project: Project, now: datetime) -> bool:
    """Give up on the open items when each has had its first round and nobody around can add to any."""
    items = queue.open_items(project)
    if (
        queue.short_of_first_round(items).exists()
        or queue.answerable(items, queue.around(project, now)).exists()
    ):
        return False
    ids = list(items.values_list("id", flat=True))
    items.update(abandoned=True)
    settle(project, ids)
    return bool(ids)


def _fair_share(project: Project, want: int, now: datetime) -> int:
    """Prefetching shrinks near the end of a block, so that one person does not hold the last items."""
    working = queue.working(project, now).count() if want > 1 else 1
    if working <= 1:
        return want
    missing = queue.open_items(project)[: want * working].aggregate(total=Sum("missing"))["total"] or 0
    return min(want, math.ceil(missing / working))


def _take(project: Project, annotator: Annotator, count: int) -> list[tuple[int, str]]:
    if count <= 0:
        return []
    free = queue.new_to(annotator, queue.open_items(project)).filter(room__gt=0)
    taken = list(free.order_by("id").values_list("id", "post__text")[:count])
    Assignment.objects.bulk_create(
        [Assignment(item_id=item_id, annotator=annotator) for item_id, _ in taken],
        update_conflicts=True,  # They may have held it before.
        unique_fields=["item", "annotator"],
        update_fields=["state"],
    )
    Item.objects.filter(pk__in=[item_id for item_id, _ in taken]).update(room=F("room") - 1)
    return taken


def _reclaim(project: Project, annotator: Annotator, now: datetime) -> bool:
    silent = project.annotators.filter(seen_at__lt=now - queue.WORKING_WITHIN)
    wanted = queue.new_to(annotator, queue.open_items(project))
    return release(project, Assignment.objects.filter(annotator__in=silent, item__in=wanted))
