from django.db.models import F, Prefetch, Q, QuerySet

from annotation_site.models import Assignment, Item, Project
from annotation_site.queries.queue import with_counted_answers


def items_to_review(project: Project) -> QuerySet[Item]:
    """Items set aside, then disputed or flagged ones. Their `assignments` are the answers and skips."""
    handled = Assignment.objects.filter(state__in=Assignment.HANDLED, void=False).select_related("annotator")
    return (
        with_counted_answers(project.items.all())
        .filter(Q(state=Item.State.SET_ASIDE) | Q(state=Item.State.SETTLED, disputed=True) | Q(flagged=True))
        .exclude(Q(state=Item.State.RULED) | Q(excluded=True))
        .select_related("post", "block")
        .prefetch_related(Prefetch("assignments", handled.order_by("answered_at")))
        .order_by(F("rare").asc(nulls_first=True), "id")
    )
