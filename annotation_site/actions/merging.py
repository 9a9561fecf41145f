"""Two annotators turn out to be one person, who must not vote twice on an item."""

from annotation_site.actions import audit, links, screening
from annotation_site.actions.locking import locked
from annotation_site.actions.settling import release
from annotation_site.models import Annotator, Assignment


def merge(one: Annotator, other: Annotator) -> Annotator:
    """The one who has answered more goes on. Where both answered an item, the other's answer is kept void."""
    with locked(one.project_id) as project:
        one, other = current(one), current(other)
        if one == other:
            return one
        kept, gone = (one, other) if one.answer_count >= other.answer_count else (other, one)
        release(project, gone.assignments.all())
        if kept.discarded or gone.discarded:
            screening.discard(kept)
            screening.discard(gone)
            kept.refresh_from_db()
        for column in ("item", "check_item"):
            _move(kept, gone, column)
        gone.tokens.update(annotator=kept)
        gone.links.update(annotator=kept)
        project.annotators.filter(merged_into=gone).update(merged_into=kept)
        Annotator.objects.filter(pk=gone.pk).update(
            merged_into=kept, revoked=True, answer_count=0, platform_id=""
        )
        kept.answer_count += gone.answer_count
        kept.qualified |= gone.qualified
        kept.practice_tries = max(kept.practice_tries, gone.practice_tries)
        kept.revoked &= gone.revoked
        kept.suspension, kept.platform_id = (
            kept.suspension or gone.suspension,
            kept.platform_id or gone.platform_id,
        )
        kept.seen_at = kept.seen_at or gone.seen_at
        kept.save()
        links.update_spent(kept)
        screening.set_void(project, gone.assignments.all(), True)
        if gone.seen_at:
            audit.record(
                project.pk, audit.Action.MERGED, by_rule=True, annotator=gone.pseudonym, into=kept.pseudonym
            )
        return kept


def current(annotator: Annotator) -> Annotator:
    annotator.refresh_from_db()
    return annotator.merged_into or annotator


def _move(kept: Annotator, gone: Annotator, column: str) -> None:
    own, theirs = (person.assignments.exclude(**{column: None}) for person in (kept, gone))
    answered = theirs.filter(state__in=Assignment.HANDLED).values(column)
    in_the_way = own.filter(**{f"{column}__in": answered})
    release(kept.project, in_the_way)
    in_the_way.filter(state=Assignment.State.RELEASED).delete()
    theirs.exclude(**{f"{column}__in": own.values(column)}).update(annotator=kept)
