"""Two annotators turn out to be one person, who must not vote twice on a post."""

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
    labelled: int  # posts
    answers: int  # that count


class Effect(NamedTuple):
    before: Figures
    after: Figures
    is_paused: bool  # the merged annotator
    is_discarded: bool


def merge(one: Annotator, other: Annotator, *, by_rule: bool = False) -> Merge:
    """The one who has answered more goes on. Where both answered an item, the other's answer is discarded."""
    with locked(one.project_id) as project:
        one, other = (project.annotators.get(pk=each.pk) for each in (one, other))
        if one == other or one.merged_into_id or other.merged_into_id:
            raise ValidationError(_("These annotators have been merged already."))
        if not (one.links.exists() and other.links.exists()):
            raise ValidationError(_("Only the workers of paid links can be merged."))
        kept, gone = (one, other) if one.answer_count >= other.answer_count else (other, one)
        release(project, gone.assignments.all())
        record = project.merges.create(
            kept=kept,
            gone=gone,
            by_rule=by_rule,
            links=list(gone.links.values_list("id", flat=True)),
            assignments=_move(gone.assignments.all(), kept),
            standing=_take_on_standing(kept, gone),
        )
        _move_links(record.links, gone, kept)
        Annotator.objects.filter(pk=gone.pk).update(merged_into=kept, revoked=True)
        if kept.suspension:
            release(project, kept.assignments.all())
        _settle(project, {kept: kept.discarded, gone: True})
        details = {"annotator": gone.pseudonym, "into": kept.pseudonym, "discarded": kept.discarded}
        audit.record(project.pk, audit.Action.MERGED, by_rule=by_rule, **details)
        return record


def effect_of_merging(one: Annotator, other: Annotator) -> Effect:
    """Merge them, and take it back before anybody can see it."""
    with locked(one.project_id) as project:
        before = _figures(project)
        kept = merge(one, other).kept
        effect = Effect(before, _figures(project), bool(kept.suspension), kept.discarded)
        transaction.set_rollback(True)
    return effect


def undo(record: Merge) -> None:
    """Each gets back their links, with all that was answered by those, and the standing that they had."""
    with locked(record.project_id) as project:
        record = project.merges.select_related("kept", "gone").get(pk=record.pk)
        kept, gone = record.kept, record.gone
        if record.is_undone:
            return
        if kept.merged_into_id:
            raise ValidationError(_("This annotator was merged again later. Undo that merge first."))
        release(project, kept.assignments.all())
        _move(kept.assignments.filter(Q(pk__in=record.assignments) | Q(link__in=record.links)), gone)
        _move_links(record.links, kept, gone)
        vars(kept).update(record.standing)
        gone.merged_into = None
        gone.revoked = not gone.links.filter(revoked=False).exists()
        gone.seen_at = gone.seen_at or kept.seen_at
        for person in (kept, gone):
            person.save()
            if not person.suspension:
                links.reopen(project, person)
        project.merges.filter(pk=record.pk).update(is_undone=True)
        _settle(project, {kept: kept.discarded, gone: gone.discarded})
        audit.record(project.pk, audit.Action.UNMERGED, annotator=gone.pseudonym, into=kept.pseudonym)


def recognise(annotator: Annotator, earlier_id: int) -> tuple[Annotator, Annotator | None]:
    """Merge them with whoever used this browser before. Return who they now are, and who that other was.

    A browser alone never passes a pause on, and never repeats a merge that a manager has undone.
    """
    with locked(annotator.project_id) as project:
        annotator, earlier = _current(project, annotator.pk), _current(project, earlier_id)
        if annotator == earlier:
            return annotator, None
        pair = [annotator, earlier]
        was_undone = project.merges.filter(kept__in=pair, gone__in=pair, is_undone=True).exists()
        if annotator.suspension or earlier.suspension or was_undone:
            return annotator, earlier
        return merge(earlier, annotator, by_rule=True).kept, earlier


def _current(project: Project, annotator_id: int) -> Annotator:
    annotator = project.annotators.get(pk=annotator_id)
    while annotator.merged_into:
        annotator = annotator.merged_into
    return annotator


def _take_on_standing(kept: Annotator, gone: Annotator) -> dict[str, object]:
    """Return what `kept` had, of the things that change."""
    taken = {
        "qualified": kept.qualified or gone.qualified,
        "practice_tries": max(kept.practice_tries, gone.practice_tries),
        "revoked": kept.revoked and gone.revoked,
        "suspension": kept.suspension or gone.suspension,
        "discarded": kept.discarded or gone.discarded,
    }
    before = {name: getattr(kept, name) for name, value in taken.items() if getattr(kept, name) != value}
    vars(kept).update(taken)
    kept.seen_at = kept.seen_at or gone.seen_at
    kept.save()
    return before


def _move(assignments: QuerySet[Assignment], owner: Annotator) -> list[int]:
    """Return the ids of those that were moved. One stays where the new owner has handled the same item."""
    moved: list[int] = []
    for column in ("item", "check_item"):
        own = owner.assignments.exclude(**{column: None})
        theirs = assignments.exclude(**{column: None})
        handled = theirs.filter(state__in=Assignment.HANDLED).values(column)
        in_the_way = own.filter(**{f"{column}__in": handled})
        release(owner.project, in_the_way)
        in_the_way.filter(state=Assignment.State.RELEASED).delete()
        movable = theirs.exclude(**{f"{column}__in": own.values(column)})
        moved += movable.values_list("id", flat=True)
        movable.update(annotator=owner)
    return moved


def _move_links(link_ids: list[int], source: Annotator, target: Annotator) -> None:
    source.tokens.filter(link__in=link_ids).update(annotator=target)
    source.links.filter(pk__in=link_ids).update(annotator=target)
    for person in (source, target):
        person.answer_count = max(0, person.links.aggregate(done=Sum("done", default=0))["done"])
        person.save(update_fields=["answer_count"])
        links.update_spent(person)


def _settle(project: Project, is_discarded: dict[Annotator, bool]) -> None:
    for person, discarded in is_discarded.items():
        screening.set_discarded(project, person.assignments.filter(discarded=not discarded), discarded)
    judge_again(project)


def _figures(project: Project) -> Figures:
    answers = Assignment.objects.filter(
        item__project=project, state=Assignment.State.ANSWERED, discarded=False
    )
    return Figures(project.items.exclude(rare=None).count(), answers.count())
