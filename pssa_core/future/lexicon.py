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
        text = files("pssa_core").joinpath(f"data/future-{name}.txt").read_text("utf-8")
        _comment, *lines = text.splitlines()
        for line in lines:
            group, _, expressions = line.partition(": ")
            groups.setdefault(group, []).extend(expressions.split())
        return cls(groups)

    @cached_property
    def expressions(self) -> list[str]:
        return [expression for group in self.groups.values() for expression in group]

    def counts(self, texts: Sequence[str]) -> sparse.csr_array:
        """Count each expression in each text. The longest match wins, so that 再来週 is not also 来週."""
        columns = []
        row_starts = [0]
        for text in texts:
            columns += [expression for expression, _, _ in self._search.find(text)]
            row_starts.append(len(columns))
        shape = (len(texts), len(self.expressions))
        counts = sparse.csr_array((np.ones(len(columns)), columns, np.array(row_starts)), shape)
        counts.sum_duplicates()
        return counts

    def by_group(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Add up the counts of each group's expressions."""
        sizes = list(map(len, self.groups.values()))
        membership = np.repeat(np.eye(len(sizes)), sizes, axis=0)
        return counts @ sparse.csr_array(membership)

    @cached_property
    def _search(self) -> Search:
        return Search(self.expressions, longest_wins=True)
