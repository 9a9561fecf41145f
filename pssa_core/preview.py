"""What a prefilter would do to the pool, before anybody is paid to find out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.estimation import share
from pssa_core.prefilters import Match, RuleFilter, hits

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
    """Entries whose posts are opinions more, and less, often than the labelled posts in general."""

    useful: list[EntryRecord]
    noisy: list[EntryRecord]


def sample_report(prefilter: RuleFilter, sample: Corpus) -> SampleReport:
    passed, by_text = hits(prefilter, sample), _by_text(prefilter.matches(sample))
    fired = Counter(entry for text, found in by_text.items() if passed[text] for entry in _entries(found))
    shown = [
        [_highlight(sample[text], by_text[text]) for text in np.flatnonzero(side)[:EXAMPLES].tolist()]
        for side in (passed, ~passed)
    ]
    entries = [(entry, count / len(sample)) for entry, count in fired.most_common(ENTRIES_LISTED)]
    return SampleReport(shown[0], shown[1], entries)


def verdicts(prefilters: Iterable[RuleFilter], labelled: Corpus, rare: NDArray[np.bool_]) -> Verdicts:
    texts_of = defaultdict(set)
    for prefilter in prefilters:
        for match in prefilter.matches(labelled):
            texts_of[match.entry].add(match.text)
    useful, noisy = [], []
    for entry, texts in texts_of.items():
        if len(texts) >= _FEWEST_LABELS_FOR_A_VERDICT:
            classes = rare[list(texts)]
            estimate = share(classes, np.ones(len(classes)))
            record = EntryRecord(entry, int(classes.sum()), len(classes))
            # Ranked by the near end of the interval, so that five lucky posts do not head the list.
            if estimate.value > rare.mean():
                useful.append((-estimate.low, entry, record))
            elif estimate.value < rare.mean():
                noisy.append((estimate.high, entry, record))
    return Verdicts(*([record for *_, record in sorted(side)[:ENTRIES_LISTED]] for side in (useful, noisy)))


def _by_text(matches: Iterable[Match]) -> dict[int, list[Match]]:
    grouped = defaultdict(list)
    for match in matches:
        grouped[match.text].append(match)
    return grouped


def _entries(matches: Sequence[Match]) -> Iterable[str]:
    return dict.fromkeys(match.entry for match in matches)


def _highlight(text: str, matches: Sequence[Match]) -> Highlighted:
    marked = {place for match in matches for place in range(match.start, match.end)}
    pieces = groupby(range(len(text)), marked.__contains__)
    return [("".join(text[place] for place in places), is_match) for is_match, places in pieces]
