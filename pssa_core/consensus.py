"""How many answers an item needs, and what they add up to."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

from pssa_core.labels import LabelSet

DECISIVE_LEAD = 2
MOST_ANSWERS = 5


@dataclass(frozen=True)
class Consensus:
    counted: int  # this many of the earliest answers count; the others are spare
    missing: int  # the fewest further answers that could settle the item
    rare: bool | None = None  # the majority so far; None for a tie
    labels: list[str] = field(default_factory=list)
    disputed: bool = False


def consensus(answers: Sequence[Collection[str]], votes: int, label_set: LabelSet) -> Consensus:
    """Decide "rare class or not" first, then the labels. `answers` are in the order given.

    An item gets `votes` answers. While they differ it gets more, until one side leads by two and
    is not split evenly on any label, five at most.
    """
    sides: dict[bool, list[Collection[str]]] = {True: [], False: []}
    counted, need, lead = 0, votes, 0
    for answer in answers:
        if counted == need:
            break
        counted += 1
        sides[label_set.is_rare(answer)].append(answer)
        lead = abs(len(sides[True]) - len(sides[False]))
        if counted >= votes:
            short = DECISIVE_LEAD - lead if lead < counted else 0
            need = max(
                counted, min(counted + max(short, _is_split(max(sides.values(), key=len))), MOST_ANSWERS)
            )
    if not lead:
        return Consensus(counted, need - counted, disputed=counted > 0)

    rare = len(sides[True]) > len(sides[False])
    chosen = Counter(name for answer in sides[rare] for name in set(answer))
    agreed = [name for name, count in chosen.items() if 2 * count >= len(sides[rare])]
    clear = label_set.allows(agreed) and label_set.is_rare(agreed) == rare
    labels = label_set.ordered(agreed if clear else chosen)
    narrow = lead < min(counted, DECISIVE_LEAD)
    nobody_said_so = all(set(answer) != set(labels) for answer in sides[rare])
    disputed = narrow or not clear or nobody_said_so or _is_split(sides[rare])
    return Consensus(counted, need - counted, rare, labels, disputed)


def _is_split(answers: Sequence[Collection[str]]) -> bool:
    return any(
        2 * count == len(answers) for count in Counter(chain.from_iterable(map(set, answers))).values()
    )
