"""Where a block could not be drawn as planned."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotation_site.models import Block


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


def shortfalls(block: Block) -> list[Shortfall]:
    return [shortfall for shortfall in _quotas(block) if shortfall.missing > 0]


def _quotas(block: Block) -> Iterator[Shortfall]:
    yield Shortfall(
        block.number, None, None, sum(quota["wanted"] for quota in block.strata.values()), block.size
    )
    for stratum, quota in sorted(block.strata.items()):
        yield Shortfall(block.number, stratum, None, quota["wanted"], quota["taken"])
        for domain, cell in sorted(quota["domains"].items()):
            yield Shortfall(block.number, stratum, domain, cell["wanted"], cell["taken"])
