"""The merging of two annotators who turn out to be one person, and so must not vote twice on a post."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.crowd import links, screening
from annotation_site.actions.crowd.ledger import judge_again
from annotation_site.actions.labelling.settling import release
from annotation_site.actions.locking import locked
from annotation_site.models import Annotator, Assignment, Merge, Project


class Figures(NamedTuple):
    labelled: int  # the posts that have labels
    answers: int  # the answers that count


class Effect(NamedTuple):
    before: Figures
    after: Figures
    is_paused: bool  # This and the next are about the merged annotator.
    is_discarded: bool


def merge(one: Annotator, other: Annotator, *, by_rule: bool = False) -> Merge:
    """Keep the annotator who has answered more, and give them the other's links and answers.

    Where both answered an item, the other's answer stays with them, and is discarded.
    """
    with locked(one.project_id) as project:
        one = project.annotators.get(pk=one.pk)
        other = project.annotators.get(pk=other.pk)
        _require_mergeable(one, other)
        kept, gone = (one, other) if one.answer_count >= other.answer_count else (other, one)

        release(project, gone.assignments.all())
        link_ids = list(gone.links.values_list("id", flat=True))
        assignment_ids = _move_assignments(gone.assignments.all(), kept)
        former_standing = _take_on_standing(kept, gone)
        record = project.merges.create(
            kept=kept,
            gone=gone,
            by_rule=by_rule,
            links=link_ids,
            assignments=assignment_ids,
            standing=former_standing,
        )
        _move_links(link_ids, gone, kept)
        Annotator.objects.filter(pk=gone.pk).update(merged_into=kept, revoked=True)
        if kept.suspension:
            release(project, kept.assignments.all())

        _set_answers_discarded(project, kept, kept.discarded)
        _set_answers_discarded(project, gone, True)
        judge_again(project)
        details = {"annotator": gone.pseudonym, "into": kept.pseudonym, "discarded": kept.discarded}
        audit.record(project.pk, audit.Action.MERGED, by_rule=by_rule, **details)
        return record


def effect_of_merging(one: Annotator, other: Annotator) -> Effect:
    """Return what a merge would change. It is made, and taken back before anybody can see it."""
    with locked(one.project_id) as project:
        before = _figures(project)
        kept = merge(one, other).kept
        effect = Effect(before, _figures(project), bool(kept.suspension), kept.discarded)
        transaction.set_rollback(True)
    return effect


def undo(record: Merge) -> None:
    """Give each annotator back their links, with all that was answered by those, and their standing."""
    with locked(record.project_id) as project:
        record = project.merges.select_related("kept", "gone").get(pk=record.pk)
        kept = record.kept
        gone = record.gone
        if record.is_undone:
            return
        if kept.merged_into_id:
            raise ValidationError(_("This annotator was merged again later. Undo that merge first."))

        release(project, kept.assignments.all())
        belongs_to_gone = Q(pk__in=record.assignments) | Q(link__in=record.links)
        _move_assignments(kept.assignments.filter(belongs_to_gone), gone)
        _move_links(record.links, kept, gone)
        for name, value in record.standing.items():
            setattr(kept, name, value)
        gone.merged_into = None
        gone.revoked = not gone.links.filter(revoked=False).exists()
        gone.seen_at = gone.seen_at or kept.seen_at
        for annotator in (kept, gone):
            annotator.save()
            if not annotator.suspension:
                links.reopen(project, annotator)
        project.merges.filter(pk=record.pk).update(is_undone=True)

        _set_answers_discarded(project, kept, kept.discarded)
        _set_answers_discarded(project, gone, gone.discarded)
        judge_again(project)
        audit.record(project.pk, audit.Action.UNMERGED, annotator=gone.pseudonym, into=kept.pseudonym)


def recognise(annotator: Annotator, earlier_id: int) -> tuple[Annotator, Annotator | None]:
    """Merge the annotator with this browser's earlier user. Return who they have become, and that user.

    A browser alone never passes a pause on, and never repeats a merge that a manager has undone.
    """
    with locked(annotator.project_id) as project:
        annotator = _current(project, annotator.pk)
        earlier = _current(project, earlier_id)
        if annotator == earlier:
            return annotator, None
        pair = [annotator, earlier]
        was_undone = project.merges.filter(kept__in=pair, gone__in=pair, is_undone=True).exists()
        if annotator.suspension or earlier.suspension or was_undone:
            return annotator, earlier
        return merge(earlier, annotator, by_rule=True).kept, earlier


def _require_mergeable(one: Annotator, other: Annotator) -> None:
    if one == other or one.merged_into_id or other.merged_into_id:
        raise ValidationError(_("These annotators have been merged already."))
    if not (one.links.exists() and other.links.exists()):
        raise ValidationError(_("Only the workers of paid links can be merged."))


def _current(project: Project, annotator_id: int) -> Annotator:
    """Return the annotator that this one has become, through any number of merges."""
    annotator = project.annotators.get(pk=annotator_id)
    while annotator.merged_into:
        annotator = annotator.merged_into
    return annotator


def _take_on_standing(kept: Annotator, gone: Annotator) -> dict[str, object]:
    """Give `kept` the standing of both together. Return their former value of each field that changed."""
    together = {
        "qualified": kept.qualified or gone.qualified,
        "practice_tries": max(kept.practice_tries, gone.practice_tries),
        "revoked": kept.revoked and gone.revoked,
        "suspension": kept.suspension or gone.suspension,
        "discarded": kept.discarded or gone.discarded,
    }
    before = {}
    for name, value in together.items():
        if getattr(kept, name) != value:
            before[name] = getattr(kept, name)
            setattr(kept, name, value)
    kept.seen_at = kept.seen_at or gone.seen_at
    kept.save()
    return before


def _move_assignments(assignments: QuerySet[Assignment], owner: Annotator) -> list[int]:
    """Return the ids of those that were moved. One stays where the new owner has handled the same item."""
    moved: list[int] = []
    for column in ("item", "check_item"):
        existing = owner.assignments.exclude(**{column: None})
        incoming = assignments.exclude(**{column: None})
        handled = incoming.filter(state__in=Assignment.HANDLED).values(column)
        # An annotator has one assignment an item, so a mere lease gives way to an answer.
        in_the_way = existing.filter(**{f"{column}__in": handled})
        release(owner.project, in_the_way)
        in_the_way.filter(state=Assignment.State.RELEASED).delete()
        movable = incoming.exclude(**{f"{column}__in": existing.values(column)})
        moved += movable.values_list("id", flat=True)
        movable.update(annotator=owner)
    return moved


def _move_links(link_ids: list[int], source: Annotator, target: Annotator) -> None:
    source.tokens.filter(link__in=link_ids).update(annotator=target)
    source.links.filter(pk__in=link_ids).update(annotator=target)
    for annotator in (source, target):
        done = annotator.links.aggregate(done=Sum("done", default=0))["done"]
        annotator.answer_count = max(0, done)
        annotator.save(update_fields=["answer_count"])
        links.update_spent(annotator)


def _set_answers_discarded(project: Project, annotator: Annotator, discarded: bool) -> None:
    to_change = annotator.assignments.exclude(discarded=discarded)
    screening.set_discarded(project, to_change, discarded)


def _figures(project: Project) -> Figures:
    answers = Assignment.objects.filter(
        item__project=project, state=Assignment.State.ANSWERED, discarded=False
    )
    return Figures(project.items.exclude(rare=None).count(), answers.count())
