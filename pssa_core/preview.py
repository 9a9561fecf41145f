"""What a plan and its prefilters would do to the pool, before anybody is paid to find out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.estimation import share
from pssa_core.plans.base import Plan
from pssa_core.plans.loop import DrawnBlock, draw_next
from pssa_core.plans.situation import Situation
from pssa_core.prefilters import Match, RuleFilter, hits
from pssa_core.shortfalls import Shortfall, shortfalls

SAMPLE_SIZE = 5000
EXAMPLES = 5
ENTRIES_LISTED = 15
_FEWEST_LABELS_FOR_A_VERDICT = 5

Highlighted = list[tuple[str, bool]]  # the pieces of a text, and whether each is part of a match


@dataclass(frozen=True)
class SampleReport:
    hits: list[Highlighted]
    misses: list[Highlighted]
    entries: list[tuple[str, float]]  # those that fire most, with the share of the posts


@dataclass(frozen=True)
class EntryRecord:
    entry: str
    positives: int
    labelled: int


@dataclass(frozen=True)
class Verdicts:
    """The entries whose posts are opinions more, and less, often than the labelled posts in general."""

    useful: list[EntryRecord]
    noisy: list[EntryRecord]


def shortfalls_to_come(plan: Plan, situation: Situation) -> list[Shortfall]:
    """Return where posts will run short, from trial draws that use the situation up.

    Stages are laid down in advance, so each is tried. Of any other plan only the next block can be, since
    the later ones depend on its answers. Those are counted against the posts that it leaves.
    """
    sizes = plan.sizes_to_come(situation.blocks_drawn, situation.posts_drawn)
    next_number = situation.blocks_drawn + 1
    if plan.has_stages:
        found = []
        for number, size in enumerate(sizes, next_number):
            found += _try_block(plan, situation, number, size)
        return found
    if not sizes:
        return []
    drawn_before = situation.posts_drawn
    of_next_block = _try_block(plan, situation, next_number, sizes[0])
    available = situation.posts_drawn - drawn_before + int(situation.left.sum())
    if available >= sum(sizes):
        return of_next_block
    return [Shortfall(wanted=sum(sizes), taken=available), *of_next_block]


def sample_report(prefilter: RuleFilter, sample: Corpus) -> SampleReport:
    passed = hits(prefilter, sample)
    matches_of = _by_text(prefilter.matches(sample))

    def first_of(marks: NDArray[np.bool_]) -> list[Highlighted]:
        texts = np.flatnonzero(marks)[:EXAMPLES].tolist()
        return [_highlight(sample[text], matches_of[text]) for text in texts]

    fired = Counter(entry for text, own in matches_of.items() if passed[text] for entry in _entries(own))
    entries = [(entry, count / len(sample)) for entry, count in fired.most_common(ENTRIES_LISTED)]
    return SampleReport(first_of(passed), first_of(~passed), entries)


def verdicts(prefilters: Iterable[RuleFilter], labelled: Corpus, rare: NDArray[np.bool_]) -> Verdicts:
    # Entries are ranked by the near end of their interval, so that five lucky posts do not head a list.
    useful: dict[EntryRecord, float] = {}
    noisy: dict[EntryRecord, float] = {}
    for entry, texts in _texts_by_entry(prefilters, labelled).items():
        if len(texts) < _FEWEST_LABELS_FOR_A_VERDICT:
            continue
        classes = rare[list(texts)]
        estimate = share(classes, np.ones(len(classes)))
        record = EntryRecord(entry, int(classes.sum()), len(classes))
        if estimate.value > rare.mean():
            useful[record] = -estimate.low
        elif estimate.value < rare.mean():
            noisy[record] = estimate.high
    return Verdicts(_lowest_first(useful), _lowest_first(noisy))


def _try_block(plan: Plan, situation: Situation, number: int, size: int) -> list[Shortfall]:
    block = draw_next(plan, situation)
    if isinstance(block, DrawnBlock):
        return shortfalls(number, block.draw.record())
    return [Shortfall(wanted=size, taken=0, block=number)]


def _texts_by_entry(prefilters: Iterable[RuleFilter], corpus: Corpus) -> dict[str, set[int]]:
    texts_of = defaultdict(set)
    for prefilter in prefilters:
        for match in prefilter.matches(corpus):
            texts_of[match.entry].add(match.text)
    return texts_of


def _lowest_first(ranks: dict[EntryRecord, float]) -> list[EntryRecord]:
    return sorted(ranks, key=lambda record: (ranks[record], record.entry))[:ENTRIES_LISTED]


def _by_text(matches: Iterable[Match]) -> dict[int, list[Match]]:
    grouped = defaultdict(list)
    for match in matches:
        grouped[match.text].append(match)
    return grouped


def _entries(matches: Sequence[Match]) -> Iterable[str]:
    """Return each entry once, in the order of the matches."""
    return dict.fromkeys(match.entry for match in matches)


def _highlight(text: str, matches: Sequence[Match]) -> Highlighted:
    marked = {place for match in matches for place in range(match.start, match.end)}
    pieces = groupby(range(len(text)), marked.__contains__)
    return [("".join(text[place] for place in places), is_match) for is_match, places in pieces]
