"""What a draw is, and two ways to make one: at random, and by a stage (Nozaki and Sakurai, 2020)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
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
    domains: dict[Stratum, dict[str, Quota]] = field(default_factory=dict)  # where they have quotas

    def record(self) -> dict[str, Any]:
        """Return the quotas, as JSON."""
        return {
            stratum.value: {**asdict(quota), "domains": self._domain_record(stratum)}
            for stratum, quota in self.strata.items()
        }

    def _domain_record(self, stratum: Stratum) -> dict[str, Any]:
        quotas = self.domains.get(stratum, {})
        return {name: asdict(quota) for name, quota in quotas.items() if quota.wanted or quota.taken}


def block_seed(seed: int, number: int) -> int:
    """Return the seed of a project's block, which does not depend on how the earlier ones were drawn."""
    return int(np.random.SeedSequence([seed, number]).generate_state(1)[0])


def pick_at_random(
    among: NDArray[np.bool_],
    size: int,
    stratum: Stratum,
    domains: Sequence[str],
    generator: np.random.Generator,
) -> list[Pick]:
    """Return a uniform sample of the marked posts, or all of them if they are too few."""
    positions = np.flatnonzero(among)
    size = min(size, len(positions))
    if not size:
        return []
    probability = size / len(positions)
    chosen = generator.choice(positions, size, replace=False).tolist()
    return [Pick(position, stratum, domains[position], probability) for position in chosen]


def draw_block(
    hits: Iterable[bool], domains: Iterable[str], stage: Stage, generator: np.random.Generator
) -> Draw:
    """Draw from hits and misses in the stage's ratio, and from each of those evenly over the domains.

    `hits` and `domains` describe the posts not drawn yet. What runs short is filled from the rest.
    """
    cells = _positions_by_cell(hits, domains)
    available = {stratum: sum(map(len, by_domain.values())) for stratum, by_domain in cells.items()}
    strata = _split_strata(stage, available[Stratum.HIT], available[Stratum.MISS])
    names = sorted({name for by_domain in cells.values() for name in by_domain})
    names = [names[index] for index in generator.permutation(len(names))]
    taken: Counter[str] = Counter()
    picks: list[Pick] = []
    quotas = {}
    for stratum, by_domain in cells.items():
        # Remainders go to the domains that have least so far.
        names.sort(key=taken.__getitem__)
        quotas[stratum] = _split_evenly(strata[stratum].taken, {name: len(by_domain[name]) for name in names})
        for name, quota in quotas[stratum].items():
            taken[name] += quota.taken
            for index in generator.choice(quota.available, quota.taken, replace=False):
                picks.append(Pick(by_domain[name][index], stratum, name, quota.taken / quota.available))
    shuffled = [picks[index] for index in generator.permutation(len(picks))]
    return Draw(shuffled, strata, quotas)


def draw_stage(
    hits: NDArray[np.bool_],
    domains: Sequence[str],
    left: NDArray[np.bool_],
    stage: Stage,
    generator: np.random.Generator,
) -> Draw:
    """Draw as `draw_block` does, from a whole pool in which `left` marks the posts not drawn yet."""
    positions = np.flatnonzero(left)
    draw = draw_block(hits[left].tolist(), compress(domains, left.tolist()), stage, generator)
    return replace(draw, picks=[pick._replace(position=int(positions[pick.position])) for pick in draw.picks])


def _positions_by_cell(hits: Iterable[bool], domains: Iterable[str]) -> dict[Stratum, dict[str, list[int]]]:
    hits_by_domain = defaultdict(list)
    misses_by_domain = defaultdict(list)
    for position, (is_hit, domain) in enumerate(zip(hits, domains, strict=True)):
        if is_hit:
            hits_by_domain[domain].append(position)
        else:
            misses_by_domain[domain].append(position)
    return {Stratum.HIT: hits_by_domain, Stratum.MISS: misses_by_domain}


def _split_strata(stage: Stage, hits: int, misses: int) -> dict[Stratum, Quota]:
    hits_wanted = round(stage.size * stage.hit_weight / (stage.hit_weight + stage.miss_weight))
    hits_taken = min(hits, max(hits_wanted, stage.size - misses))
    misses_taken = min(misses, stage.size - hits_taken)
    return {
        Stratum.HIT: Quota(hits, hits_wanted, hits_taken),
        Stratum.MISS: Quota(misses, stage.size - hits_wanted, misses_taken),
    }


def _split_evenly(total: int, available: Mapping[str, int]) -> dict[str, Quota]:
    wanted = _deal(total, dict.fromkeys(available, total))
    taken = _deal(total, available)
    return {name: Quota(available[name], wanted[name], taken[name]) for name in sorted(available)}


def _deal(total: int, capacity: Mapping[str, int]) -> Counter[str]:
    """Deal `total` out in turns, passing over those that are full."""
    dealt: Counter[str] = Counter()
    takers = list(capacity)
    while total and takers:
        takers = [name for name in takers if dealt[name] < capacity[name]][:total]
        dealt.update(takers)
        total -= len(takers)
    return dealt
