"""Draw a block from hits and misses in a given ratio, evenly over domains (Nozaki and Sakurai, 2020)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.plan import Stage


class Stratum(StrEnum):
    HIT = "hit"
    MISS = "miss"
    UNSURE = "unsure"  # the adaptive plan's posts on the model's boundary
    EVALUATION = "evaluation"  # the random sample, outside the blocks


_SIDES = (Stratum.HIT, Stratum.MISS)


class Pick(NamedTuple):
    position: int  # in the pool that was given
    stratum: Stratum
    domain: str
    probability: float


@dataclass(frozen=True)
class Quota:
    """`taken` is below `wanted` where posts ran short, and above it where these made up for that."""

    available: int
    wanted: int
    taken: int


@dataclass(frozen=True)
class Draw:
    picks: list[Pick]  # shuffled
    strata: dict[Stratum, Quota]
    domains: dict[Stratum, dict[str, Quota]]

    def record(self) -> dict[str, Any]:
        """The quotas, as JSON."""
        return {
            stratum.value: {
                **asdict(quota),
                "domains": {
                    name: asdict(cell)
                    for name, cell in self.domains[stratum].items()
                    if cell.wanted or cell.taken
                },
            }
            for stratum, quota in self.strata.items()
        }


def block_seed(seed: int, number: int) -> int:
    """The evaluation sample is number 0."""
    return int(np.random.SeedSequence([seed, number]).generate_state(1)[0])


def draw_block(
    hits: Iterable[bool], domains: Iterable[str], stage: Stage, generator: np.random.Generator
) -> Draw:
    """`hits` and `domains` describe the posts not drawn yet. What runs short is filled from the rest."""
    cells: dict[Stratum, dict[str, list[int]]] = {stratum: defaultdict(list) for stratum in _SIDES}
    by_hit = (cells[Stratum.MISS], cells[Stratum.HIT])
    for position, (hit, domain) in enumerate(zip(hits, domains, strict=True)):
        by_hit[bool(hit)][domain].append(position)

    strata = _split_strata(stage, *(sum(map(len, cells[stratum].values())) for stratum in _SIDES))
    names = sorted({name for stratum in _SIDES for name in cells[stratum]})
    names = [names[index] for index in generator.permutation(len(names))]
    taken: Counter[str] = Counter()
    picks: list[Pick] = []
    quotas = {}
    for stratum, cell in cells.items():
        # Remainders go to the domains that have least so far.
        names.sort(key=taken.__getitem__)
        quotas[stratum] = _split_evenly(strata[stratum].taken, {name: len(cell[name]) for name in names})
        for name, quota in quotas[stratum].items():
            taken[name] += quota.taken
            picks.extend(
                Pick(cell[name][index], stratum, name, quota.taken / quota.available)
                for index in generator.choice(quota.available, quota.taken, replace=False)
            )
    return Draw([picks[index] for index in generator.permutation(len(picks))], strata, quotas)


def draw_stage(
    scores: NDArray[np.float64],
    domains: Sequence[str],
    left: NDArray[np.bool_],
    stage: Stage,
    generator: np.random.Generator,
) -> Draw:
    """As `draw_block`, for a whole pool in which `left` marks the posts not drawn yet."""
    positions = np.flatnonzero(left)
    draw = draw_block((scores[left] >= 0.5).tolist(), compress(domains, left.tolist()), stage, generator)
    return replace(draw, picks=[pick._replace(position=int(positions[pick.position])) for pick in draw.picks])


def _split_strata(stage: Stage, hits: int, misses: int) -> dict[Stratum, Quota]:
    hits_wanted = round(stage.size * stage.hit_weight / (stage.hit_weight + stage.miss_weight))
    hits_taken = min(hits, max(hits_wanted, stage.size - misses))
    return {
        Stratum.HIT: Quota(hits, hits_wanted, hits_taken),
        Stratum.MISS: Quota(misses, stage.size - hits_wanted, min(misses, stage.size - hits_taken)),
    }


def _split_evenly(total: int, available: Mapping[str, int]) -> dict[str, Quota]:
    wanted = _fill(total, dict.fromkeys(available, total))
    taken = _fill(total, available)
    return {name: Quota(available[name], wanted[name], taken[name]) for name in sorted(available)}


def _fill(total: int, capacity: Mapping[str, int]) -> Counter[str]:
    """Deal `total` out in turns, passing over those that are full."""
    dealt: Counter[str] = Counter()
    takers = list(capacity)
    while total and (takers := [name for name in takers if dealt[name] < capacity[name]][:total]):
        dealt.update(takers)
        total -= len(takers)
    return dealt
