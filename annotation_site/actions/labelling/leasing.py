"""Lease items to annotators. The caller holds the project's lock.

A lease has no end of its own. It is taken away only when its holder has been silent for a while and
somebody else has nothing to do, which happens near the end of a block.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from annotation_site.actions.labelling.references import Reference
from annotation_site.actions.labelling.settling import release, settle
from annotation_site.actions.labelling.taking import Lease, Need, hold, take
from annotation_site.models import Annotator, Assignment, Check, Project, sql
from annotation_site.queries.crowd.checks import live_checks
from annotation_site.queries.labelling import queue


class _Held(NamedTuple):
    lease: Lease
    link_id: int | None


def lease_items(
    project: Project, wants: Mapping[Annotator, int], now: datetime
) -> dict[Annotator, list[Lease]]:
    """Return up to as many items as each annotator wants, earlier leases first."""
    if not wants:
        return {}
    held = _held_by(wants)
    leases = {person: _to_show(person, held[person.pk])[:want] for person, want in wants.items()}
    unmet = {person: want for person, want in wants.items() if len(leases[person]) < want}
    shares = _fair_shares(project, unmet, now)
    _top_up(project, leases, shares)
    empty_handed = [person for person in shares if not leases[person]]
    if empty_handed and _free_silent_leases(project, empty_handed, held, now):
        _top_up(project, leases, {person: shares[person] for person in empty_handed})
    return leases


def lease_checks(project: Project, annotator: Annotator, kind: Check.Kind, want: int) -> list[Lease]:
    """Lease the practice or sample items that the annotator has not answered yet."""
    done = annotator.assignments.filter(state__in=Assignment.HANDLED).exclude(check_item=None)
    left = live_checks(project, kind).exclude(pk__in=done.values("check_item"))[:want]
    note = "practice" if kind == Check.Kind.PRACTICE else ""
    leases = [Lease(Reference(check.pk, is_check=True), check.text, check.post_id, note) for check in left]
    hold({annotator: leases})
    return leases


def abandon_if_nobody_is_left(project: Project, now: datetime) -> bool:
    """Give up on the open items when each has had its first round and nobody around can add to any."""
    ids: list[int] = []
    for in_sample in (False, True):  # Apart, so that the evaluation sample holds no block open.
        items = queue.open_items(project).filter(block__isnull=in_sample)
        if not (
            queue.short_of_first_round(items).exists()
            or queue.answerable(items, queue.around(project, now)).exists()
        ):
            ids += items.values_list("id", flat=True)
            items.update(abandoned=True)
    settle(project, ids)
    return bool(ids)


def _held_by(annotators: Collection[Annotator]) -> dict[int, list[_Held]]:
    """Return the leases by annotator, in the order in which they were given, without the practice."""
    rows = sql.run(
        f"""SELECT a.annotator_id, a.link_id, a.item_id, a.check_item_id, COALESCE(p.text, c.text),
            CASE WHEN p.document_id IS NULL THEN c.post_id ELSE p.id END,
            CASE WHEN a.first_labels IS NULL THEN '' ELSE 'again' END
        FROM annotation_site_assignment a
        LEFT JOIN annotation_site_post p
            ON p.id = (SELECT post_id FROM annotation_site_item WHERE id = a.item_id)
        LEFT JOIN annotation_site_check c ON c.id = a.check_item_id
        WHERE a.annotator_id IN {sql.placeholders(annotators)}
        AND a.state = 'held' AND COALESCE(c.kind, 'check') = 'check' ORDER BY a.id""",
        *(each.pk for each in annotators),
    )
    held = defaultdict(list)
    for person, link_id, item_id, check_id, text, sentence, note in rows:
        lease = Lease(Reference.of_assignment(item_id, check_id), text, sentence, note)
        held[person].append(_Held(lease, link_id))
    return held


def _to_show(annotator: Annotator, held: list[_Held]) -> list[Lease]:
    """Each link shows posts of its own, so that it is credited with them. A second asking earns nothing."""
    return [lease for lease, link_id in held if link_id == annotator.link_id or lease.note == "again"]


def _fair_shares(project: Project, wants: Mapping[Annotator, int], now: datetime) -> Mapping[Annotator, int]:
    """Prefetching shrinks near the end of a block, so that one person does not hold the last items."""
    if all(want == 1 for want in wants.values()):
        return wants
    people = max(1, queue.number_working(project, now))
    share = math.ceil(queue.open_totals(project.pk).missing / people)
    return {person: min(want, max(1, share)) for person, want in wants.items()}


def _top_up(project: Project, leases: dict[Annotator, list[Lease]], shares: Mapping[Annotator, int]) -> None:
    """Add new leases to each annotator's, up to their share."""
    needs = [
        Need(person, len(leases[person]), share - len(leases[person])) for person, share in shares.items()
    ]
    for person, taken in take(project, [need for need in needs if need.wanted > 0]).items():
        leases[person] += taken


def _free_silent_leases(
    project: Project, annotators: list[Annotator], held: dict[int, list[_Held]], now: datetime
) -> bool:
    """Free work for these annotators from their own silent links, or else from silent people."""
    since = now - queue.WORKING_WITHIN
    any_freed = False
    still_idle = []
    for annotator in annotators:
        if held[annotator.pk] and _release_own_silent_links(project, annotator, since):
            any_freed = True
        else:
            still_idle.append(annotator)
    if still_idle and _release_silent_people(project, still_idle, since):
        any_freed = True
    return any_freed


def _release_own_silent_links(project: Project, annotator: Annotator, since: datetime) -> bool:
    in_use = annotator.links.filter(seen_at__gte=since)
    return release(project, annotator.assignments.exclude(link__in=in_use))


def _release_silent_people(project: Project, takers: list[Annotator], since: datetime) -> bool:
    """Release their leases that one of the takers could answer, and their second askings."""
    silent = queue.silent_holders(project, since)
    if not silent:
        return False
    wanted = queue.answerable(queue.open_items(project), [each.pk for each in takers])
    held = Assignment.objects.filter(Q(item__in=wanted) | Q(first_labels__isnull=False), annotator__in=silent)
    return release(project, held)
