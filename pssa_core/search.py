"""Find many strings at once."""

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick


class Search:
    """An automaton that can be sent to another process."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._strings = list(strings)
        self.find = AhoCorasick(self._strings).find_matches_as_indexes

    def __reduce__(self) -> tuple[type["Search"], tuple[list[str]]]:
        return Search, (self._strings,)
