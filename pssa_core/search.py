"""Find many strings at once."""

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, MatchKind


class Search:
    """This is an Aho-Corasick automaton that can be pickled. A match is (string's index, start, end)."""

    def __init__(self, strings: Iterable[str], longest_wins: bool = False) -> None:
        self._strings = list(strings)
        self._longest_wins = longest_wins
        kind = MatchKind.LeftmostLongest if longest_wins else MatchKind.Standard
        self.find = AhoCorasick(self._strings, matchkind=kind).find_matches_as_indexes

    def __reduce__(self) -> tuple[type["Search"], tuple[list[str], bool]]:
        return Search, (self._strings, self._longest_wins)
