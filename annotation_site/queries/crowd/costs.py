"""What the paid crowd will cost, and what it has cost."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from annotation_site.models import Batch, Check, Project
from annotation_site.queries.crowd.checks import live_checks
from annotation_site.queries.crowd.ledger import links_with_outcome
from annotation_site.queries.labelling.queue import open_items
from annotation_site.queries.pool.posts import pool_size
from annotation_site.queries.projects.plan import fillable_sizes, sample_size_to_come, sizes_to_come
from pssa_core.crowd.costs import Needs, needs


@dataclass(frozen=True)
class Spending:
    """In yen."""

    yen: int  # approved and waiting
    per_opinion: float | None
    approved: int
    waiting: int  # for the work that is not decided on, each link by its share of the quota
    most: int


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
    """Return the most that can be owed: every link that works or was worked on, unless it was refused."""
    links = links_with_outcome(project).filter(is_refused=False)
    may_be_paid = Q(is_approved=True) | Q(done__gt=0) | Q(revoked=False)
    # A participant who left Prolific's study before any answer has been replaced.
    has_left = Q(batch__platform=Batch.Platform.PROLIFIC, done=0, is_approved=False, batch__revoked=False)
    payable = Counter(links.filter(may_be_paid).exclude(has_left).values_list("batch", flat=True))
    return sum(each.price * max(payable[each.pk], _open_places(each)) for each in project.batches.all())


def spending(project: Project) -> Spending | None:
    """Return None if no link has been issued."""
    if not project.batches.exists():
        return None
    links = links_with_outcome(project).filter(is_refused=False)
    approved, waiting = 0, 0.0
    for price, done, quota, is_approved in links.values_list("batch__price", "done", "quota", "is_approved"):
        if is_approved:
            approved += price
        else:
            waiting += price * min(1, max(0, done) / quota)
    yen = approved + round(waiting)
    opinions = project.items.filter(rare=True).count()
    return Spending(
        yen, yen / opinions if opinions else None, approved, round(waiting), committed_yen(project)
    )


def _open_places(batch: Batch) -> int:
    """Prolific fills every place of a study, however many participants that takes."""
    return batch.size if batch.platform == Batch.Platform.PROLIFIC and not batch.revoked else 0
