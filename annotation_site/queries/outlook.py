"""What the labels say about the whole pool, and about reaching the target."""

from dataclasses import dataclass

import numpy as np

from annotation_site.models import Project
from annotation_site.queries.plan import block_items, sample_items
from annotation_site.queries.pool import pool_size
from annotation_site.queries.progress import Progress, Share
from annotation_site.queries.queue import open_items
from pssa_core.estimation import Estimate, share

FEWEST_FOR_A_FORECAST = 50
RECENT_POSTS = 100


@dataclass(frozen=True)
class Outlook:
    sample_size: int
    sample_labelled: int
    prevalence: Estimate | None
    gain: float | None  # the blocks' ratio over the prevalence
    labels_saved: int | None  # against finding as many opinions at random
    forecast: Estimate | None  # of the ratio at the end, if the rest goes like the recent blocks
    reachable: str | None  # likely, possible or unlikely


def outlook(project: Project, progress: Progress) -> Outlook:
    sample = list(sample_items(project).values_list("rare", "probability"))
    known = [(rare, 1 / chance) for rare, chance in sample if rare is not None]
    prevalence = share(*np.array(known, float).T) if known else None
    total, gain, saved = progress.total, None, None
    if prevalence and prevalence.value and total.ratio is not None:
        gain = total.ratio / prevalence.value
        saved = round(total.positives / prevalence.value) - total.labelled
    forecast = _forecast(project, progress, prevalence)
    reachable = None
    if forecast:
        holding = project.budget and (total.ratio or 0) >= project.target_ratio  # and steering, not straining
        if forecast.high < project.target_ratio:
            reachable = "unlikely"
        else:
            reachable = "likely" if holding or forecast.value >= project.target_ratio else "possible"
    return Outlook(len(sample), len(known), prevalence, gain, saved, forecast, reachable)


def _forecast(project: Project, progress: Progress, prevalence: Estimate | None) -> Estimate | None:
    total = progress.total
    to_come = progress.planned + (open_items(project) & block_items(project)).count()
    if project.state == Project.State.FINISHED or total.labelled < FEWEST_FOR_A_FORECAST or not to_come:
        return None
    recent = Share()
    for row in reversed(progress.blocks):
        if recent.labelled < RECENT_POSTS:
            recent.add(row.own.positives, row.own.labelled)
    rate = share(np.arange(recent.labelled) < recent.positives, np.ones(recent.labelled))
    most = max(total.positives, (prevalence.high if prevalence else 1) * pool_size(project))
    return Estimate(
        *(min(most, total.positives + each * to_come) / (total.labelled + to_come) for each in rate)
    )
