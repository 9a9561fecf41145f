"""Fill one block, with no domain left out and no two posts nearly the same. Two such posts are twins."""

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
_MOST_TWINS_PASSED = 20_000  # This bounds the time that a pool of copies takes.
_TEXTS_AT_ONCE = 500


class Picker:
    def __init__(self, pool: Pool, left: NDArray[np.bool_], earlier: NDArray[np.intp], size: int) -> None:
        """`earlier` are the positions of the earlier blocks' posts."""
        self.size = size
        self._pool = pool
        self._left = left.copy()
        self._available = int(left.sum())
        self._earlier = len(earlier)
        self._domains = pool.domain_numbers
        self._drawn_by_domain = np.bincount(self._domains[earlier], minlength=self._domains.max() + 1)
        # Each of these lists has an entry for each pick.
        self._picked: list[tuple[int, Stratum]] = []
        self._texts: list[str] = []
        self._stands_for: list[float] = []

    @property
    def taken(self) -> int:
        return len(self._picked)

    @property
    def places_left(self) -> int:
        return self.size - self.taken

    def take_best(self, scores: NDArray[np.float64], count: int, stratum: Stratum) -> None:
        if count > 0:
            self._take_in_order(self._best_first(scores), count, stratum)

    def take_for_small_domains(self, scores: NDArray[np.float64]) -> None:
        """Let the domains with the fewest posts so far take turns to give their best one."""
        # Rounding the running total gives small blocks their share too.
        count = round(DOMAIN_SHARE * (self._earlier + self.size)) - round(DOMAIN_SHARE * self._earlier)
        if count > 0 and len(self._drawn_by_domain) > 1:
            order = self._best_first(scores)
            domains = self._domains[order]
            turns = self._drawn_by_domain[domains] + _places_in_group(domains)
            self._take_in_order(order[np.argsort(turns, kind="stable")], count, Stratum.HIT)

    def take_random(self, count: int, generator: np.random.Generator) -> None:
        """Give every post that is left the same chance.

        A twin is not taken, and the post that it resembles stands for it. That keeps the weights true.
        """
        left = np.flatnonzero(self._left)
        for position, text in self._with_texts(generator.choice(left, count, replace=False)):
            stands_for = len(left) / count
            twin = self._twin_of(text)
            if twin is None:
                self._add(position, text, Stratum.MISS, stands_for)
            else:
                self._stands_for[twin] += stands_for

    def draw(self, wanted: int, generator: np.random.Generator) -> Draw:
        """Return the block, shuffled. `wanted` is above its size where the pool ran short."""
        picks = [
            Pick(position, stratum, self._pool.domains[position], float(1 / stands_for))
            for (position, stratum), stands_for in zip(self._picked, self._stands_for, strict=True)
        ]
        shuffled = [picks[index] for index in generator.permutation(len(picks))]
        return Draw(shuffled, self._quotas(wanted))

    def _quotas(self, wanted: int) -> dict[Stratum, Quota]:
        """Return each stratum's quota. The misses are all the other posts, so only they can run short."""
        taken = Counter(stratum for _, stratum in self._picked)
        quotas = {stratum: Quota(count, count, count) for stratum, count in taken.items()}
        quotas.setdefault(Stratum.HIT, Quota(0, 0, 0))
        misses = taken[Stratum.MISS]
        chosen = self.taken - misses
        quotas[Stratum.MISS] = Quota(available=self._available - chosen, wanted=wanted - chosen, taken=misses)
        return quotas

    def _best_first(self, scores: NDArray[np.float64]) -> NDArray[np.intp]:
        left = np.flatnonzero(self._left)
        return left[np.argsort(-scores[left], kind="stable")]

    def _take_in_order(self, order: NDArray[np.intp], count: int, stratum: Stratum) -> None:
        """Take the first posts of the order, and twins only when nothing else is left."""
        goal = self.taken + count
        for position, text in self._with_texts(order[: count + _MOST_TWINS_PASSED]):
            if self._twin_of(text) is None:
                self._add(position, text, stratum)
                if self.taken == goal:
                    return
        passed_over = order[self._left[order]]
        for position, text in self._with_texts(passed_over[: goal - self.taken]):
            self._add(position, text, stratum)

    def _with_texts(self, positions: NDArray[np.intp]) -> Iterator[tuple[int, str]]:
        for start in range(0, len(positions), _TEXTS_AT_ONCE):
            some = positions[start : start + _TEXTS_AT_ONCE].tolist()
            yield from zip(some, self._pool.texts_at(some), strict=True)

    def _twin_of(self, text: str) -> int | None:
        """Return the index of a pick that is nearly the same as the text."""
        found = process.extractOne(text, self._texts, scorer=fuzz.ratio, score_cutoff=TWIN_SIMILARITY)
        if not found:
            return None
        _text, _similarity, index = found
        return index

    def _add(self, position: int, text: str, stratum: Stratum, stands_for: float = 1) -> None:
        self._picked.append((position, stratum))
        self._texts.append(text)
        self._stands_for.append(stands_for)
        self._left[position] = False
        self._drawn_by_domain[self._domains[position]] += 1


def _places_in_group(groups: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return, for each value, how many equal values come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.intp)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
