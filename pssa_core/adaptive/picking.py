"""Fill one block, with no domain left out and no two posts nearly the same."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from pssa_core.near_duplicates import TWIN_SIMILARITY
from pssa_core.pool import Pool
from pssa_core.sampling import Draw, Pick, Quota, Stratum

# The share of the picks that goes to the domains with the fewest. It bounds what domains can cost in finds.
DOMAIN_SHARE = 0.05
_MOST_TWINS_PASSED = 20_000
_TEXTS_AT_ONCE = 500


class Picker:
    def __init__(self, pool: Pool, left: NDArray[np.bool_], earlier: NDArray[np.intp], size: int) -> None:
        """`earlier` are the positions of the earlier blocks' posts."""
        self._pool, self._size = pool, size
        self._left, self._available = left.copy(), int(left.sum())
        self._domains = pool.domain_numbers
        self._had = np.bincount(self._domains[earlier], minlength=self._domains.max() + 1)
        self._picked: list[tuple[int, Stratum]] = []
        self._texts: list[str] = []
        self._stands_for: list[float] = []

    @property
    def room(self) -> int:
        return self._size - len(self._picked)

    def take_best(self, scores: NDArray[np.float64], count: int, stratum: Stratum) -> None:
        if count > 0:
            self._take_in_order(self._best_first(scores), count, stratum)

    def take_for_small_domains(self, scores: NDArray[np.float64]) -> None:
        """The domains with the fewest posts so far take turns to give their best one."""
        earlier = int(self._had.sum()) - len(self._picked)
        # Rounding the running total gives small blocks their share too.
        count = round(DOMAIN_SHARE * (earlier + self._size)) - round(DOMAIN_SHARE * earlier)
        if count > 0 and len(self._had) > 1:
            order = self._best_first(scores)
            domains = self._domains[order]
            turns = self._had[domains] + _places_in_group(domains)
            self._take_in_order(order[np.argsort(turns, kind="stable")], count, Stratum.HIT)

    def take_random(self, count: int, generator: np.random.Generator) -> None:
        """Every post that is left has the same chance.

        A twin is not taken, and the post that it resembles stands for it. That keeps the weights true.
        """
        left = np.flatnonzero(self._left)
        for position, text in self._with_texts(generator.choice(left, count, replace=False)):
            if (twin := self._twin(text)) is None:
                self._add(position, text, Stratum.MISS, len(left) / count)
            else:
                self._stands_for[twin] += len(left) / count

    def draw(self, wanted: int, generator: np.random.Generator) -> Draw:
        """`wanted` is above the block's size where the pool ran short."""
        picks = [
            Pick(position, stratum, self._pool.domains[position], float(1 / weight))
            for (position, stratum), weight in zip(self._picked, self._stands_for, strict=True)
        ]
        taken = Counter(pick.stratum for pick in picks)
        strata = {stratum: Quota(count, count, count) for stratum, count in taken.items()}
        misses = taken[Stratum.MISS]
        strata.setdefault(Stratum.HIT, Quota(0, 0, 0))
        rest = self._available - len(picks) + misses
        strata[Stratum.MISS] = Quota(rest, misses + wanted - len(picks), misses)
        shuffled = [picks[index] for index in generator.permutation(len(picks))]
        return Draw(shuffled, strata, {stratum: {} for stratum in strata})

    def _best_first(self, scores: NDArray[np.float64]) -> NDArray[np.intp]:
        left = np.flatnonzero(self._left)
        return left[np.argsort(-scores[left], kind="stable")]

    def _take_in_order(self, order: NDArray[np.intp], count: int, stratum: Stratum) -> None:
        """Twins are taken only when nothing else is left."""
        goal = len(self._picked) + count
        for position, text in self._with_texts(order[: count + _MOST_TWINS_PASSED]):
            if self._twin(text) is None:
                self._add(position, text, stratum, 1)
                if len(self._picked) == goal:
                    return
        for position, text in self._with_texts(order[self._left[order]][: goal - len(self._picked)]):
            self._add(position, text, stratum, 1)

    def _with_texts(self, positions: NDArray[np.intp]) -> Iterator[tuple[int, str]]:
        for start in range(0, len(positions), _TEXTS_AT_ONCE):
            some = positions[start : start + _TEXTS_AT_ONCE].tolist()
            yield from zip(some, self._pool.texts_at(some), strict=True)

    def _twin(self, text: str) -> int | None:
        found = process.extractOne(text, self._texts, scorer=fuzz.ratio, score_cutoff=TWIN_SIMILARITY)
        return found[2] if found else None

    def _add(self, position: int, text: str, stratum: Stratum, stands_for: float) -> None:
        self._picked.append((position, stratum))
        self._texts.append(text)
        self._stands_for.append(stands_for)
        self._left[position] = False
        self._had[self._domains[position]] += 1


def _places_in_group(groups: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each value, how many equal values come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
