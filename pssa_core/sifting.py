"""Decide which of a file's posts an import keeps."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pssa_core.domains import KeywordDomains
from pssa_core.near_duplicates import NearDuplicates
from pssa_core.readers import Row
from pssa_core.text import DropReason, digest_of, drop_reasons

CHOICES = (
    DropReason.REPOST,
    DropReason.REPLY,
    DropReason.MENTION,
    DropReason.DUPLICATE,
    DropReason.NEAR_DUPLICATE,
)
_DROPPED_BY_DEFAULT = [reason.value for reason in CHOICES if reason != DropReason.NEAR_DUPLICATE]
_KEYWORD = ("keyword", "キーワード", "検索キーワード", "検索語", "query")


@dataclass(frozen=True)
class Rules:
    """A post's keyword is the first of `keywords` in it. Without those: its keyword column, or its domain."""

    drop: list[str] = field(default_factory=_DROPPED_BY_DEFAULT.copy)
    keyword_cap: int | None = None
    keywords: list[str] = field(default_factory=list)


class Sieve:
    """The sieve applies every rule but the one for exact duplicates, which the database finds."""

    def __init__(self, rules: Rules, pool: Iterable[str] = ()) -> None:
        self._rules = rules
        self._dropped = {*rules.drop, DropReason.EMPTY, DropReason.PRIVATE}
        self._keywords = KeywordDomains({word: [word] for word in rules.keywords})
        self._taken: dict[str, set[int]] = defaultdict(set)
        self._near = NearDuplicates() if DropReason.NEAR_DUPLICATE in rules.drop else None
        if self._near:
            for text in pool:
                self._near.original_of(text)  # This makes it remember the text.

    def reason_to_drop(self, row: Row, normalized: str) -> DropReason | None:
        for reason in (row.post.kind, *drop_reasons(normalized)):
            if reason in self._dropped:
                return DropReason(reason)
        taken = self._taken_of_its_keyword(row, normalized) if self._rules.keyword_cap else None
        if taken is not None and len(taken) == self._rules.keyword_cap and digest_of(normalized) not in taken:
            return DropReason.OVER_CAP
        if self._near and self._near.is_near_duplicate(normalized):
            return DropReason.NEAR_DUPLICATE
        if taken is not None:
            taken.add(digest_of(normalized))
        return None

    def _taken_of_its_keyword(self, row: Row, normalized: str) -> set[int] | None:
        """Return the digests of the posts kept for this post's keyword, or None if it has no keyword."""
        if self._rules.keywords:
            keyword = self._keywords.domain(normalized)
        else:
            keyword = str(row.get(*_KEYWORD) or row.post.domain)
        return self._taken[keyword] if keyword else None
