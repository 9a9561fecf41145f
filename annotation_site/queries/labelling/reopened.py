"""The posts that were labelled once and need answers again, and who can give those."""

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from annotation_site.models import Assignment, Project
from annotation_site.queries.crowd.annotators import listed_annotators
from annotation_site.queries.labelling import queue

_MOST_NAMES = 5


def reopened(project: Project) -> str:
    """Return a notice, or "" if none has reopened. The posts that a manager's stop left open do not count."""
    has_lost_an_answer = Q(
        pk__in=Assignment.objects.filter(item__project=project, discarded=True).values("item")
    )
    was_decided = Q(block__closed_at__isnull=False) | has_lost_an_answer
    items = queue.open_items(project).filter(was_decided)
    if not (posts := items.count()):
        return ""
    handled = Q(assignments__item__in=items, assignments__state__in=Assignment.HANDLED)
    able = (
        queue.invited(project).alias(handled=Count("assignments", filter=handled)).filter(handled__lt=posts)
    )
    names = list(able.filter(pk__in=listed_annotators(project)).order_by("id").values_list("name", flat=True))
    unused_links = able.count() - len(names)
    sentences = [_("Posts that have reopened and need more answers: %(count)s.") % {"count": posts}]
    if not project.serves_items:
        sentences.append(_("They are served once you resume the project."))
    if names:
        listed = ", ".join(names[:_MOST_NAMES]) + ("…" if len(names) > _MOST_NAMES else "")
        sentences.append(_("These annotators can answer them by their links: %(names)s.") % {"names": listed})
    if unused_links:
        sentences.append(_("Paid links that nobody has opened yet: %(count)s.") % {"count": unused_links})
    if not names and not unused_links:
        sentences.append(_("No annotator is left who can answer them. Invite somebody, or issue more links."))
    return " ".join(sentences)
