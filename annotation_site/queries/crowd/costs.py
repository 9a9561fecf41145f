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
    """All amounts are in yen."""

    yen: int  # approved and waiting together
    per_opinion: float | None
    approved: int
    waiting: int  # for the work that is not decided on, each link by its share of the quota
    most: int  # what can be owed in the end


def posts_to_label(project: Project) -> int:
    """Return how many posts the plan still needs. Before any upload, the pool is taken to be large enough."""
    if not pool_size(project):
        return sum(sizes_to_come(project)) + project.evaluation_size
    in_blocks_to_come = sum(fillable_sizes(project))
    in_sample_to_come = sample_size_to_come(project) if in_blocks_to_come else 0
    return open_items(project).count() + in_blocks_to_come + in_sample_to_come


def still_needed(project: Project) -> Needs:
    checks = project.quality_checks and live_checks(project, Check.Kind.CHECK).exists()
    return needs(posts_to_label(project), project.votes, project.quota, project.price, checks=checks)


def committed_yen(project: Project) -> int:
    """Return the most that can be owed: every link that works or was worked on, unless it was refused."""
    links = links_with_outcome(project).filter(is_refused=False)
    may_be_paid = Q(is_approved=True) | Q(done__gt=0) | Q(revoked=False)
    # A participant who left Prolific's study before any answer has been replaced.
    has_left = Q(batch__platform=Batch.Platform.PROLIFIC, done=0, is_approved=False, batch__revoked=False)
    payable = links.filter(may_be_paid).exclude(has_left)
    payable_by_batch = Counter(payable.values_list("batch", flat=True))
    yen = 0
    for batch in project.batches.all():
        places = max(payable_by_batch[batch.pk], _open_places(batch))
        yen += places * batch.price
    return yen


def spending(project: Project) -> Spending | None:
    """Return what the work has cost so far, or None if no link has been issued."""
    if not project.batches.exists():
        return None
    links = links_with_outcome(project).filter(is_refused=False)
    approved = 0
    waiting = 0.0
    for price, done, quota, is_approved in links.values_list("batch__price", "done", "quota", "is_approved"):
        if is_approved:
            approved += price
        else:
            share_done = min(1, max(0, done) / quota)
            waiting += price * share_done
    yen = approved + round(waiting)
    opinions = project.items.filter(rare=True).count()
    return Spending(
        yen=yen,
        per_opinion=yen / opinions if opinions else None,
        approved=approved,
        waiting=round(waiting),
        most=committed_yen(project),
    )


def _open_places(batch: Batch) -> int:
    """Prolific fills every place of a study, however many participants that takes."""
    return batch.size if batch.platform == Batch.Platform.PROLIFIC and not batch.revoked else 0
