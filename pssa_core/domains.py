"""Put posts into domains by their keywords."""

from collections.abc import Mapping, Sequence

from pssa_core.search import Search
from pssa_core.text import normalize


class KeywordDomains:
    """A post belongs to the first listed domain that has a keyword in it, or else to the domain ""."""

    def __init__(self, keywords: Mapping[str, Sequence[str]]) -> None:
        pairs = [(domain, normalize(word)) for domain, words in keywords.items() for word in words]
        self.pairs = [(domain, word) for domain, word in pairs if word]  # in the order in which they win
        self._search = Search(word for _, word in self.pairs)

    def domain(self, normalized: str) -> str:
        matches = self._search.find(normalized, overlapping=True)
        if not matches:
            return ""
        first_listed, _, _ = min(matches)
        domain, _ = self.pairs[first_listed]
        return domain

    def of_each(self, texts: Sequence[str]) -> list[str]:
        return list(map(self.domain, texts))
