"""Where a block could not be drawn as planned."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Shortfall:
    wanted: int
    taken: int
    block: int | None = None  # None for all the blocks to come together
    stratum: str | None = None  # None for all of the block's posts
    domain: str | None = None  # None for the whole stratum

    @property
    def missing(self) -> int:
        return self.wanted - self.taken


def shortfalls(block: int, strata: dict[str, Any]) -> list[Shortfall]:
    """Return a block's shortfalls. `strata` is what `Draw.record` gives."""
    return [shortfall for shortfall in _quotas(block, strata) if shortfall.missing > 0]


def _quotas(block: int, strata: dict[str, Any]) -> Iterator[Shortfall]:
    wanted = sum(quota["wanted"] for quota in strata.values())
    taken = sum(quota["taken"] for quota in strata.values())
    yield Shortfall(wanted, taken, block)
    for stratum, quota in sorted(strata.items()):
        yield Shortfall(quota["wanted"], quota["taken"], block, stratum)
        for domain, of_domain in sorted(quota["domains"].items()):
            yield Shortfall(of_domain["wanted"], of_domain["taken"], block, stratum, domain)
