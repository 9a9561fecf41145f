"""The figures of a project, for the dashboard and the API."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Sum

from annotation_site.models import Assignment, Block, Item, Project
from annotation_site.queries.projects.plan import fillable_sizes
from pssa_core.estimation import Share
from pssa_core.sampling import Stratum

PACE_WINDOW = timedelta(minutes=10)
FEWEST_ANSWERS_FOR_A_PACE = 5


@dataclass(frozen=True)
class BlockProgress:
    block: Block
    own: Share
    hits: Share
    cumulative: Share

    @property
    def taken(self) -> dict[str, int]:
        """Return how many posts were drawn from each stratum."""
        return {name: self.block.strata.get(name, {"taken": 0})["taken"] for name in map(str, Stratum)}


@dataclass(frozen=True)
class Progress:
    """Shares are of the blocks' labelled posts, without those that are open or set aside."""

    total: Share
    blocks: list[BlockProgress]
    strata: dict[str, Share]
    domains: dict[str, Share]
    labels: dict[str, Share]
    # Settled, disputed, set_aside and to_go add up to the items drawn, the evaluation sample included.
    counts: dict[str, int]
    sizes_to_come: list[int]
    seconds_left: float | None  # to the end of the last block

    @property
    def planned(self) -> int:
        return sum(self.sizes_to_come)


def progress(project: Project, now: datetime) -> Progress:
    # The blocks are read first, so that no decision is shown beside counts from before it.
    drawn_blocks = list(project.blocks.all())
    groups: list[Any] = list(
        project.items.values("block", "stratum", "domain", "state", "rare", "disputed", "labels").annotate(
            items=Count("id"), answers_missing=Sum("missing")
        )
    )
    counts = dict.fromkeys(["settled", "disputed", "set_aside", "to_go"], 0)
    for group in groups:
        counts[_standing(group)] += group["items"]
    labelled = [group for group in groups if group["block"] and group["rare"] is not None]
    by_block = _shares(labelled, "block")
    hits = _shares([group for group in labelled if group["stratum"] == Stratum.HIT], "block")
    total = Share()
    blocks = []
    for block in drawn_blocks:
        total += by_block[block.pk]
        blocks.append(BlockProgress(block, by_block[block.pk], hits[block.pk], total))
    sizes = fillable_sizes(project)
    answers_to_come = sum(group["answers_missing"] for group in groups) + sum(sizes) * project.votes
    return Progress(
        total=total,
        blocks=blocks,
        strata=dict(sorted(_shares(labelled, "stratum").items())),
        domains=dict(
            sorted(_shares(labelled, "domain").items(), key=lambda pair: (-pair[1].labelled, pair[0]))
        ),
        labels={
            name: Share(sum(group["items"] for group in labelled if name in group["labels"]), total.labelled)
            for name in project.label_set.names
        },
        counts=counts,
        sizes_to_come=sizes,
        seconds_left=_seconds_for(answers_to_come, project, now),
    )


def _shares(groups: list[dict[str, Any]], key: str) -> dict[Any, Share]:
    shares: dict[Any, Share] = defaultdict(Share)
    for group in groups:
        positives = group["items"] if group["rare"] else 0
        shares[group[key]] += Share(positives, group["items"])
    return shares


def _standing(group: dict[str, Any]) -> str:
    if group["state"] == Item.State.OPEN:
        return "to_go"
    if group["state"] == Item.State.SET_ASIDE:
        return "set_aside"
    return "disputed" if group["disputed"] else "settled"


def _seconds_for(answers: int, project: Project, now: datetime) -> float | None:
    """Return the time that the answers take at the recent pace, or None while too few have come in."""
    if project.state != Project.State.RUNNING:
        return None
    recent = Assignment.objects.filter(
        annotator__project=project, state=Assignment.State.ANSWERED, answered_at__gte=now - PACE_WINDOW
    ).aggregate(answers=Count("id"), since=Min("answered_at"))
    if recent["answers"] < FEWEST_ANSWERS_FOR_A_PACE:
        return None
    return float(answers * (now - recent["since"]).total_seconds() / recent["answers"])
