"""What the labels say about the whole pool, and about reaching the target."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from annotation_site.models import Project
from annotation_site.queries.labelling.queue import open_items
from annotation_site.queries.labelling.sample import FEWEST_TO_MEASURE, Part, parts_of_the_pool
from annotation_site.queries.projects.plan import block_items
from annotation_site.queries.projects.progress import Progress
from pssa_core.estimation import Estimate, Share, labels_saved, stratified_share
from pssa_core.forecast import FEWEST_LABELS, Forecast, Standing, forecast

FEWEST_POSITIVES_FOR_A_GAIN = 5  # in the sample. With fewer, the gain could be almost anything.
LARGE_UPLOAD = 0.1  # of the pool. Earlier labels say too little about the blocks that follow one.


@dataclass(frozen=True)
class Outlook:
    """A figure is None while it is too early to give."""

    sample_size: int
    sample_labelled: int
    measured: int  # the posts that the prevalence is of
    unmeasured: int  # the rest of the pool
    unsampled: int  # of those, the posts that came in after the last draw
    prevalence: Estimate | None
    gain: Estimate | None  # the blocks' finds over those of as many random labels
    labels_saved: Estimate | None
    forecast: Forecast | None


def outlook(project: Project, progress: Progress) -> Outlook:
    parts = parts_of_the_pool(project)
    measured = [part for part in parts if part.is_measured]
    measured_posts = _posts_of(measured)
    prevalence = None
    if measured:
        prevalence = stratified_share([part.sample for part in measured], [part.posts for part in measured])
    gain = saved = None
    if compared := _against_random(progress, parts):
        found, at_random = compared
        ratio = found.positives / found.labelled
        gain = Estimate(ratio / at_random.value, ratio / at_random.high, ratio / at_random.low)
        saved = labels_saved(found, at_random, measured_posts)
    known = Share.total(part.sample + part.blocks for part in measured)
    return Outlook(
        sample_size=sum(part.drawn for part in parts),
        sample_labelled=sum(part.sample.labelled for part in parts),
        measured=measured_posts,
        unmeasured=_posts_of(parts) - measured_posts,
        unsampled=_posts_of(part for part in parts if part.first_block is None),
        prevalence=prevalence and prevalence.within(*_bounds(known, measured_posts)),
        gain=gain,
        labels_saved=saved,
        forecast=_forecast(project, progress, parts, prevalence),
    )


def _posts_of(parts: Iterable[Part]) -> int:
    return sum(part.posts for part in parts)


def _bounds(known: Share, posts: int) -> tuple[float, float]:
    """Return the least and the most that the rare share of these posts can be, given the labels of some."""
    if not posts:
        return 0, 1
    return known.positives / posts, (known.positives + posts - known.labelled) / posts


def _is_being_measured(part: Part) -> bool:
    return part.to_go > 0 and not part.is_measured


def _is_unfamiliar(part: Part, progress: Progress) -> bool:
    """Return whether the part came after the start, will be drawn from, and has told too little of itself."""
    if part.first_block is None:
        return bool(progress.sizes_to_come)
    since = Share.total(row.own for row in progress.blocks if row.block.number >= part.first_block)
    return part.first_block > 1 and (since.labelled < FEWEST_LABELS or _is_being_measured(part))


def _against_random(progress: Progress, parts: list[Part]) -> tuple[Share, Estimate] | None:
    """Return the blocks' labels, and the share that random ones would have had in the pool at the time."""
    found = Share()
    labels_of_part = np.zeros(len(parts))
    for row in progress.blocks:
        sizes = _measured_sizes(parts, row.block.number)
        if sizes.any():
            found += row.own
            labels_of_part += row.own.labelled * sizes / sizes.sum()
    used = list(compress(parts, labels_of_part))
    weights = labels_of_part[labels_of_part > 0].tolist()
    samples = [part.sample for part in used]
    if found.labelled < FEWEST_TO_MEASURE or Share.total(samples).positives < FEWEST_POSITIVES_FOR_A_GAIN:
        return None
    # Blocks that take all that the sample left are no better and no worse than random ones.
    bounds = [_bounds(part.blocks, part.posts - part.drawn) for part in used]
    least, most = np.average(bounds, axis=0, weights=weights).tolist()
    return (found, stratified_share(samples, weights).within(least, most)) if most else None


def _measured_sizes(parts: list[Part], block: int) -> NDArray[np.float64]:
    """Return how many measured posts each part offered the block.

    They are all 0, which leaves the block out, while a part that it could draw from is being measured.
    """
    sizes = np.zeros(len(parts))
    for index, part in enumerate(parts):
        if part.first_block is None or part.first_block > block:
            continue
        if _is_being_measured(part):
            return np.zeros(len(parts))
        if part.is_measured:
            sizes[index] = part.posts
    return sizes


def _range_of_all(prevalence: Estimate | None, measured_share: float, blocks: Share) -> tuple[float, float]:
    """Return the least and the most that the whole pool's prevalence can well be.

    What is not measured may hold no rare post at all, or be as rich as the blocks.
    """
    _, low, high = prevalence or (0, 0, 0)
    richest = max(high, (blocks.positives + 1) / (blocks.labelled + 1))
    return measured_share * low, measured_share * high + (1 - measured_share) * richest


def _forecast(
    project: Project, progress: Progress, parts: list[Part], prevalence: Estimate | None
) -> Forecast | None:
    pool = _posts_of(parts)
    unfamiliar = _posts_of(part for part in parts if _is_unfamiliar(part, progress))
    if project.state == Project.State.FINISHED or unfamiliar > LARGE_UPLOAD * pool:
        return None
    measured_share = _posts_of(part for part in parts if part.is_measured) / max(1, pool)
    standing = Standing(
        blocks=[row.own for row in progress.blocks],
        hits=[row.hits for row in progress.blocks],
        open_posts=(open_items(project) & block_items(project)).count(),
        sizes_to_come=progress.sizes_to_come,
        pool=pool - sum(part.drawn for part in parts),
        prevalence=_range_of_all(prevalence, measured_share, progress.total),
        target=project.target_ratio,
        adaptive=project.plan_class.steers,
    )
    return forecast(standing)
