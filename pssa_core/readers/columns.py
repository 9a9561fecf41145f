"""Which columns hold a post's text, id and domain."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pssa_core.errors import InputError, gettext_noop
from pssa_core.text import storable

MAX_TEXT_LENGTH = 10_000
MAX_NAME_LENGTH = 200

# In order of preference.
_TEXT = (
    *("full_text", "text", "本文", "ツイート本文", "投稿本文", "投稿内容", "ツイート", "テキスト", "投稿"),
    *("tweet_text", "tweet", "content", "body", "comment", "コメント"),
)
_ID = ("id_str", "id", "tweet_id", "post_id", "ツイートID", "投稿ID")
_DOMAIN = ("domain", "ドメイン")


class RawPost(NamedTuple):
    line: int
    text: str
    id: str  # "" where the file gives none
    domain: str


@dataclass(frozen=True)
class Columns:
    """Names that the user gave. The usual names are tried for those left blank."""

    text: str = ""
    id: str = ""
    domain: str = ""

    def has_text(self, header: Sequence[str]) -> bool:
        return _find(header, [self.text] if self.text else _TEXT) is not None

    def locate(self, header: Sequence[str], line: int) -> list[int | None]:
        """The positions of text, id and domain."""
        positions = []
        for given, usual in ((self.text, _TEXT), (self.id, _ID), (self.domain, _DOMAIN)):
            position = _find(header, [given] if given else usual)
            if position is None and (given or usual is _TEXT):
                raise InputError(
                    gettext_noop(
                        "Line %(line)s has no column “%(column)s”, only: %(found)s. "
                        "Rename the column, or give its name when you upload."
                    ),
                    line=line,
                    column=given or "text",
                    found=storable(", ".join(header)[:200]),
                )
            if position is not None and list(map(_fold, header)).count(_fold(header[position])) > 1:
                raise InputError(
                    gettext_noop("Line %(line)s has two columns named “%(column)s”. Rename one of them."),
                    line=line,
                    column=header[position],
                )
            positions.append(position)
        return positions


def raw_post(line: int, text: str, post_id: str, domain: str) -> RawPost:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(
            gettext_noop("Line %(line)s: the text is longer than %(limit)s characters."),
            line=line,
            limit=MAX_TEXT_LENGTH,
        )
    if max(len(post_id), len(domain)) > MAX_NAME_LENGTH:
        raise InputError(
            gettext_noop("Line %(line)s: the id or the domain is longer than %(limit)s characters."),
            line=line,
            limit=MAX_NAME_LENGTH,
        )
    return RawPost(line, storable(text), storable(post_id.strip()), storable(domain.strip()))


def _find(header: Sequence[str], names: Iterable[str]) -> int | None:
    folded = [_fold(cell) for cell in header]
    return next((folded.index(name) for name in map(_fold, names) if name in folded), None)


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()
