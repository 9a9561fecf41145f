"""The evaluation sample. Uploads that were sampled together form one part of the pool."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotation_site.models import Item, Project
from annotation_site.queries.plan import sample_items
from pssa_core.estimation import Share

FEWEST_TO_MEASURE = 20  # labels of a part's sample, unless it has no more


@dataclass(frozen=True)
class Part:
    first_block: int | None  # None until it is sampled
    posts: int
    drawn: int
    to_go: int
    sample: Share

    @property
    def is_measured(self) -> bool:
        return self.sample.labelled >= FEWEST_TO_MEASURE or (self.sample.labelled > 0 and not self.to_go)


def parts_of_the_pool(project: Project) -> list[Part]:
    samples = {
        first_block: (drawn, to_go, Share(positives, labelled))
        for first_block, drawn, to_go, positives, labelled in sample_items(project)
        .values_list("post__upload__first_block")
        .annotate(
            drawn=Count("id"),
            to_go=Count("id", filter=Q(state=Item.State.OPEN)),
            positives=Count("id", filter=Q(rare=True)),
            labelled=Count("rare"),
        )
    }
    sizes = project.uploads.filter(kept__gt=0).values_list("first_block").annotate(Sum("kept"))
    return [Part(block, posts, *samples.get(block, (0, 0, Share()))) for block, posts in sizes]
