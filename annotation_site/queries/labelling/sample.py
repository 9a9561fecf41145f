"""The evaluation sample. Uploads that were sampled together form one part of the pool."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation_site.models import Item, Project
from pssa_core.estimation import Share

FEWEST_TO_MEASURE = 20  # labels of a part's sample, unless it has no more


@dataclass(frozen=True)
class Part:
    first_block: int | None  # None until it is sampled
    posts: int
    drawn: int
    to_go: int
    sample: Share
    blocks: Share

    @property
    def is_measured(self) -> bool:
        return self.sample.labelled >= FEWEST_TO_MEASURE or (self.sample.labelled > 0 and not self.to_go)


def parts_of_the_pool(project: Project) -> list[Part]:
    in_sample = Q(block=None)
    rows = project.items.values_list("post__upload__first_block").annotate(
        drawn=Count("id", filter=in_sample),
        to_go=Count("id", filter=in_sample & Q(state=Item.State.OPEN)),
        sample_positives=Count("id", filter=in_sample & Q(rare=True)),
        sample_labelled=Count("rare", filter=in_sample),
        block_positives=Count("id", filter=~in_sample & Q(rare=True)),
        block_labelled=Count("rare", filter=~in_sample),
    )
    counts = {row[0]: (row[1], row[2], Share(*row[3:5]), Share(*row[5:7])) for row in rows}
    sizes = project.uploads.filter(kept__gt=0).values_list("first_block").annotate(Sum("kept"))
    return [Part(block, posts, *counts.get(block, (0, 0, Share(), Share()))) for block, posts in sizes]
