"""What the paid crowd will cost, and what it has cost."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, QuerySet

from annotation_site.models import Check, Link, Project
from annotation_site.queries.checks import live_checks
from annotation_site.queries.plan import fillable_sizes, sample_size_to_come, sizes_to_come
from annotation_site.queries.pool import pool_size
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
    """Before any upload, the pool is taken to be large enough for the plan."""
    if not pool_size(project):
        return sum(sizes_to_come(project)) + project.evaluation_size
    blocks = sum(fillable_sizes(project))
    return open_items(project).count() + blocks + (sample_size_to_come(project) if blocks else 0)


def still_needed(project: Project) -> Needs:
    checks = project.quality_checks and live_checks(project, Check.Kind.CHECK).exists()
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
