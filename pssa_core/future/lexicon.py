"""Lists of expressions, each of which is a feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np
from scipy import sparse

from pssa_core.search import Search


@dataclass(frozen=True)
class Lexicon:
    groups: dict[str, list[str]]

    @classmethod
    def builtin(cls, name: str) -> "Lexicon":
        groups: dict[str, list[str]] = {}
        for line in (
            files("pssa_core").joinpath(f"data/future-{name}.txt").read_text("utf-8").splitlines()[1:]
        ):
            group, _, expressions = line.partition(": ")
            groups.setdefault(group, []).extend(expressions.split())
        return cls(groups)

    @cached_property
    def expressions(self) -> list[str]:
        return [expression for group in self.groups.values() for expression in group]

    def counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """The longest match wins, so that 再来週 is not also 来週."""
        found = [[match[0] for match in self._search.find(text)] for text in texts]
        columns, bounds = [at for own in found for at in own], np.cumsum([0, *map(len, found)])
        counts = sparse.csr_array(
            (np.ones(len(columns)), columns, bounds), (len(texts), len(self.expressions))
        )
        counts.sum_duplicates()
        return counts

    def by_group(self, counts: sparse.csr_array) -> sparse.csr_array:
        return counts @ sparse.csr_array(
            np.repeat(np.eye(len(self.groups)), list(map(len, self.groups.values())), 0)
        )

    @cached_property
    def _search(self) -> Search:
        return Search(self.expressions, longest_wins=True)
