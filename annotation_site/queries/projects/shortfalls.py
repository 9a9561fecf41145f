"""Where a block could not be drawn as planned."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Shortfall:
    block: int
    stratum: str | None  # None: the whole pool
    domain: str | None  # None: the whole stratum
    wanted: int
    taken: int

    @property
    def missing(self) -> int:
        return self.wanted - self.taken


def shortfalls(block: int, strata: dict[str, Any]) -> list[Shortfall]:
    """`strata` is as a block stores it."""
    return [shortfall for shortfall in _quotas(block, strata) if shortfall.missing > 0]


def _quotas(block: int, strata: dict[str, Any]) -> Iterator[Shortfall]:
    yield Shortfall(
        block, None, None, *(sum(quota[key] for quota in strata.values()) for key in ("wanted", "taken"))
    )
    for stratum, quota in sorted(strata.items()):
        yield Shortfall(block, stratum, None, quota["wanted"], quota["taken"])
        for domain, cell in sorted(quota["domains"].items()):
            yield Shortfall(block, stratum, domain, cell["wanted"], cell["taken"])
