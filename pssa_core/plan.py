"""What a stage is, and the three stages of Nozaki and Sakurai (2020). `plans/paper.py` runs them."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Matching(StrEnum):
    SUBSTRING = "substring"
    BASE_FORM = "base_form"


class Filter(StrEnum):
    DICTIONARY = "dictionary"
    REQUESTS = "requests"
    REASONS = "reasons"
    FUTURE = "future"
    BERT = "bert"  # taught to imitate the stage's dictionary
    LEARNED = "learned"


class Combine(StrEnum):
    ANY = "any"
    ALL = "all"


@dataclass(frozen=True)
class Stage:
    """A block of `size` posts, drawn from a prefilter's hits and misses in the ratio of their weights.

    `patterns` together are one more filter. `min_length` counts the characters of the normalised post.
    """

    size: int
    hit_weight: int
    miss_weight: int
    parts_of_speech: tuple[str, ...] = ()
    min_length: int = 0
    matching: Matching = Matching.SUBSTRING
    filters: tuple[Filter, ...] = (Filter.DICTIONARY,)
    patterns: tuple[str, ...] = ()
    combine: Combine = Combine.ANY

    @property
    def needs_words(self) -> bool:
        """Return whether MeCab must read the posts. Only a dictionary's substrings need no words."""
        only_dictionary = not self.patterns and set(self.filters) <= {Filter.DICTIONARY, Filter.BERT}
        return not (only_dictionary and self.matching == Matching.SUBSTRING)


_STAGE_3_PARTS = ("形容詞", "助動詞", "副詞-助詞類接続", "名詞-副詞可能")
OPINION_CUES = (Filter.DICTIONARY, Filter.REQUESTS, Filter.REASONS)
PAPER_TARGET = 0.5
PAPER_STAGES = (
    Stage(size=2314, hit_weight=7, miss_weight=3),
    Stage(size=750, hit_weight=8, miss_weight=2, parts_of_speech=(*_STAGE_3_PARTS, "名詞-形容動詞語幹")),
    Stage(size=3600, hit_weight=5, miss_weight=1, parts_of_speech=_STAGE_3_PARTS, min_length=71),
)
PAPER_BUDGET = sum(stage.size for stage in PAPER_STAGES)


def paper_stages(sizes: list[int], prefilter: Filter = Filter.DICTIONARY) -> list[Stage]:
    """Return one stage for each size. Those past the third repeat it."""
    last = len(PAPER_STAGES) - 1
    return [
        replace(PAPER_STAGES[min(index, last)], size=size, filters=(prefilter,))
        for index, size in enumerate(sizes)
    ]


def paper_sizes(budget: int) -> list[int]:
    """Split a number of posts in the proportions of the paper's blocks."""
    sizes = [round(budget * stage.size / PAPER_BUDGET) for stage in PAPER_STAGES[:-1]]
    return [size for size in (*sizes, budget - sum(sizes)) if size]
