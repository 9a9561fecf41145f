"""How many answers an item needs, and what they add up to."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from pssa_core.labels import LabelSet

DECISIVE_LEAD = 2
MOST_ANSWERS = 5

_Answers = Sequence[Collection[str]]


@dataclass(frozen=True)
class Consensus:
    counted: int  # this many of the earliest answers count; the others are spare
    missing: int  # the fewest further answers that could settle the item
    rare: bool | None = None  # the majority so far; None for a tie
    labels: list[str] = field(default_factory=list)
    disputed: bool = False


def consensus(answers: _Answers, votes: int, label_set: LabelSet) -> Consensus:
    """Decide "rare class or not" first, then the labels. `answers` are in the order given.

    An item gets `votes` answers. While they differ it gets more, until one side leads by two and
    is not split evenly on any label, five at most.
    """
    counted = 0
    needed = votes
    while counted < min(needed, len(answers)):
        counted += 1
        if counted >= votes:
            needed = _answers_needed(answers[:counted], label_set)
    missing = needed - counted
    majority, lead = _majority(answers[:counted], label_set)
    if not lead:
        return Consensus(counted, missing, disputed=counted > 0)

    rare = label_set.is_rare(majority[0])
    chosen = _votes_by_label(majority)
    agreed = [name for name, count in chosen.items() if 2 * count >= len(majority)]
    is_clear = label_set.allows(agreed) and label_set.is_rare(agreed) == rare
    labels = label_set.ordered(agreed if is_clear else chosen)
    is_narrow = lead < min(counted, DECISIVE_LEAD)
    nobody_said_so = all(set(answer) != set(labels) for answer in majority)
    disputed = is_narrow or not is_clear or nobody_said_so or _is_split(majority)
    return Consensus(counted, missing, rare, labels, disputed)


def _answers_needed(answers: _Answers, label_set: LabelSet) -> int:
    """Return the fewest answers, these included, that could settle an item whose first round is complete."""
    majority, lead = _majority(answers, label_set)
    is_unanimous = len(majority) == len(answers)
    further = 0 if is_unanimous else max(0, DECISIVE_LEAD - lead)
    if not further and _is_split(majority):
        further = 1
    return max(len(answers), min(len(answers) + further, MOST_ANSWERS))


def _majority(answers: _Answers, label_set: LabelSet) -> tuple[_Answers, int]:
    """Return the larger of the two sides, rare class or not, and its lead."""
    rare = [answer for answer in answers if label_set.is_rare(answer)]
    others = [answer for answer in answers if not label_set.is_rare(answer)]
    return max(rare, others, key=len), abs(len(rare) - len(others))


def _votes_by_label(answers: _Answers) -> Counter[str]:
    return Counter(name for answer in answers for name in set(answer))


def _is_split(answers: _Answers) -> bool:
    """Return whether exactly half of the answers have some label."""
    return any(2 * count == len(answers) for count in _votes_by_label(answers).values())
