"""The posts that wait for a ruling, and those that have one.

Each has its `place` in its list. A page starts after a place, so that rulings do not shift the next page.
"""

from typing import Any

from django.db.models import BigIntegerField, Case, ExpressionWrapper, F, Prefetch, Q, QuerySet, When
from django.db.models.functions import Cast, Coalesce

from annotation_site.models import Assignment, Item, Project
from annotation_site.queries.labelling.queue import with_counted_answers
from annotation_site.queries.results.peoples_labels import IS_RULED

_ABOVE_ANY_ID = 2**36


def items_to_review(project: Project) -> QuerySet[Any]:
    """Return the items set aside, and then the disputed or flagged ones."""
    waits = Q(state=Item.State.SET_ASIDE) | Q(state=Item.State.SETTLED, disputed=True) | Q(flagged=True)
    group = Case(When(rare=False, then=1), When(rare=True, then=2), default=0)
    return _listed(project.items.filter(waits).exclude(IS_RULED), group)


def ruled_items(project: Project) -> QuerySet[Any]:
    """Return them with the latest ruling first."""
    return _listed(project.items.filter(IS_RULED), 0 - Coalesce("ruling_number", 0))


def example_line(text: str) -> str:
    """Return the post as it stands among a label's examples."""
    return " ".join(text.split())


def _listed(items: QuerySet[Item], group: Any) -> QuerySet[Any]:
    """Their `assignments` are the answers and skips."""
    handled = Assignment.objects.filter(state__in=Assignment.HANDLED, discarded=False).select_related(
        "annotator"
    )
    # Without its type, Django takes a place for a 32-bit number, and no item for being after it.
    place = ExpressionWrapper(Cast(group, BigIntegerField()) * _ABOVE_ANY_ID + F("id"), BigIntegerField())
    listed: QuerySet[Any] = with_counted_answers(items).annotate(place=place)
    answers = Prefetch("assignments", handled.order_by("answered_at"))
    return listed.select_related("post", "block").prefetch_related(answers).order_by("place")
