"""Fill one block, with domains in balance and no two posts nearly the same."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from pssa_core.near_duplicates import TWIN_SIMILARITY
from pssa_core.pool import Pool
from pssa_core.sampling import Draw, Pick, Quota, Stratum

_MOST_TWINS_PASSED = 20_000
_TEXTS_AT_ONCE = 500


def balanced_order(
    scores: NDArray[np.float64], domains: NDArray[np.intp], had: NDArray[np.intp], total: int, leeway: float
) -> NDArray[np.intp]:
    """Best first, but so that each domain ends within `leeway` times its even share of `total` posts.

    `had` counts each domain's posts so far.
    """
    order = np.argsort(-scores, kind="stable")
    by_domain = np.argsort(domains[order], kind="stable")
    sorted_domains = domains[order][by_domain]
    place = np.empty(len(order), np.intp)
    place[by_domain] = (
        had[sorted_domains] + np.arange(len(order)) - np.searchsorted(sorted_domains, sorted_domains)
    )
    even = total / len(had)
    # Those under their floor take turns, then the best go first, and those over their cap take turns last.
    turn = np.where((place + 1 > even / leeway) & (place < even * leeway), even / leeway, place)
    return order[np.argsort(turn, kind="stable")]


class Picker:
    def __init__(
        self, pool: Pool, left: NDArray[np.bool_], earlier: NDArray[np.intp], size: int, leeway: float
    ) -> None:
        """`earlier` are the positions of the earlier blocks' posts."""
        self._pool, self._size, self._leeway = pool, size, leeway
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
        """Twins are taken only when nothing else is left."""
        if count <= 0:
            return
        left, goal = np.flatnonzero(self._left), len(self._picked) + count
        total = int(self._had.sum()) + count
        order = left[balanced_order(scores[left], self._domains[left], self._had, total, self._leeway)]
        for position, text in self._with_texts(order[: count + _MOST_TWINS_PASSED]):
            if self._twin(text) is None:
                self._add(position, text, stratum, 1)
                if len(self._picked) == goal:
                    return
        for position, text in self._with_texts(order[self._left[order]][: goal - len(self._picked)]):
            self._add(position, text, stratum, 1)

    def take_random(self, count: int, generator: np.random.Generator) -> None:
        """Every post has a known chance, and each domain the same in all.

        A twin is not taken, and the post that it resembles stands for it. That keeps the weights true.
        """
        left = generator.permutation(np.flatnonzero(self._left))
        left = left[np.argsort(self._domains[left], kind="stable")]
        sizes = np.bincount(self._domains[left])
        chances = (_level(sizes, count) / sizes.clip(1)).clip(max=1)[self._domains[left]]
        # Systematic sampling: evenly spaced points on the line of the chances, from a random start.
        ends = np.cumsum(chances)
        places = np.searchsorted(ends, (generator.random() + np.arange(count)) * ends[-1] / count)
        for (position, text), chance in zip(self._with_texts(left[places]), chances[places], strict=True):
            if (twin := self._twin(text)) is None:
                self._add(position, text, Stratum.MISS, 1 / chance)
            else:
                self._stands_for[twin] += 1 / chance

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


def _level(sizes: NDArray[np.intp], total: int) -> float:
    """The share of each domain, when those with fewer posts than that give all that they have."""
    ascending = np.sort(sizes)
    return float(((total - np.cumsum(ascending) + ascending) / np.arange(len(sizes), 0, -1)).max())
