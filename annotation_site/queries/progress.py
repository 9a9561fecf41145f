"""The figures of a project, for the dashboard and the API."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Sum

from annotation_site.models import Assignment, Block, Item, Project
from annotation_site.queries.plan import sizes_to_come
from annotation_site.queries.pool import posts_left
from pssa_core.stopping import ratio

PACE_WINDOW = timedelta(minutes=10)
FEWEST_ANSWERS_FOR_A_PACE = 5


@dataclass
class Share:
    """Items that are open or set aside are not `labelled`, so they stand outside the ratio."""

    positives: int = 0
    labelled: int = 0

    @property
    def ratio(self) -> float | None:
        return ratio(self.positives, self.labelled)

    def add(self, positives: int, labelled: int) -> None:
        self.positives += positives
        self.labelled += labelled


@dataclass(frozen=True)
class BlockProgress:
    block: Block
    own: Share
    cumulative: Share


@dataclass(frozen=True)
class Progress:
    total: Share
    blocks: list[BlockProgress]
    strata: dict[str, Share]
    domains: dict[str, Share]
    labels: dict[str, Share]
    counts: dict[
        str, int
    ]  # settled, disputed, set_aside and to_go add up to the items drawn, sample included
    planned: int  # posts in the blocks still to be drawn
    blocks_to_come: int
    seconds_left: float | None  # to the end of the last block


def progress(project: Project, now: datetime) -> Progress:
    shares: dict[str, dict[Any, Share]] = {key: defaultdict(Share) for key in ("block", "stratum", "domain")}
    counts = dict.fromkeys(["settled", "disputed", "set_aside", "to_go"], 0)
    labels: Counter[str] = Counter()
    answers_missing = 0
    groups = project.items.values(*shares, "state", "rare", "disputed", "labels")
    for group in groups.annotate(items=Count("id"), answers_missing=Sum("missing")):
        items = group["items"]
        counts[_standing(group)] += items
        answers_missing += group["answers_missing"]
        if group["rare"] is not None and group["block"]:
            labels.update(dict.fromkeys(group["labels"], items))
            for key, by_value in shares.items():
                by_value[group[key]].add(items * group["rare"], items)

    total, blocks = Share(), []
    for block in project.blocks.all():
        own = shares["block"][block.pk]
        total = Share(total.positives + own.positives, total.labelled + own.labelled)
        blocks.append(BlockProgress(block, own, total))
    to_come = [] if project.state == Project.State.FINISHED else sizes_to_come(project)
    planned = min(posts_left(project), sum(to_come))
    return Progress(
        total=total,
        blocks=blocks,
        strata=dict(sorted(shares["stratum"].items())),
        domains=dict(sorted(shares["domain"].items(), key=lambda pair: (-pair[1].labelled, pair[0]))),
        labels={name: Share(labels[name], total.labelled) for name in project.label_set.names},
        counts=counts,
        planned=planned,
        blocks_to_come=len(to_come),
        seconds_left=_seconds_for(answers_missing + planned * project.votes, project, now),
    )


def _standing(group: dict[str, Any]) -> str:
    if group["state"] == Item.State.OPEN:
        return "to_go"
    if group["state"] == Item.State.SET_ASIDE:
        return "set_aside"
    return "disputed" if group["disputed"] else "settled"


def _seconds_for(answers: int, project: Project, now: datetime) -> float | None:
    """At the recent pace. None while too few answers have come in."""
    if project.state != Project.State.RUNNING:
        return None
    recent = Assignment.objects.filter(
        annotator__project=project, state=Assignment.State.ANSWERED, answered_at__gte=now - PACE_WINDOW
    ).aggregate(answers=Count("id"), since=Min("answered_at"))
    if recent["answers"] < FEWEST_ANSWERS_FOR_A_PACE:
        return None
    return float(answers * (now - recent["since"]).total_seconds() / recent["answers"])
