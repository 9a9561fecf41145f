"""What the paid crowd will cost, and what it has cost."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from annotation_site.models import Link, Project
from annotation_site.queries.plan import sample_is_fixed, sizes_to_come
from annotation_site.queries.queue import open_items
from pssa_core.crowd.costs import Needs, needs


@dataclass(frozen=True)
class Spending:
    yen: int
    per_opinion: float | None


def paid_links(project: Project) -> QuerySet[Link]:
    return Link.objects.filter(batch__project=project)


def unclaimed_links(project: Project) -> QuerySet[Link]:
    return paid_links(project).filter(claim__isnull=True, done__gt=0).exclude(closed_at=None)


def posts_to_label(project: Project) -> int:
    to_come = 0 if project.state == Project.State.FINISHED else sum(sizes_to_come(project))
    return (
        to_come + open_items(project).count() + (0 if sample_is_fixed(project) else project.evaluation_size)
    )


def still_needed(project: Project) -> Needs:
    checks = project.quality_checks and project.checks.filter(kind="check", retired=False).exists()
    return needs(posts_to_label(project), project.votes, project.quota, project.price, checks=checks)


def committed_yen(project: Project) -> int:
    """If every link that still works, or has been worked on, is paid."""
    live = Q(links__revoked=False) | Q(links__done__gt=0)
    batches = project.batches.annotate(made=Count("links"), live=Count("links", filter=live))
    return sum(each.price * (each.live + (0 if each.revoked else each.size - each.made)) for each in batches)


def spending(project: Project) -> Spending | None:
    """A link whose code has been shown counts in full, and one under way by its share. None with no batch."""
    if not project.batches.exists():
        return None
    links = (
        paid_links(project).filter(done__gt=0).values_list(F("batch__price"), "done", "quota", "closed_at")
    )
    yen = round(sum(price * (1 if closed else done / quota) for price, done, quota, closed in links))
    opinions = project.items.filter(rare=True).count()
    return Spending(yen, yen / opinions if opinions else None)
