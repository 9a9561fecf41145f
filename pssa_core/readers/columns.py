"""Which columns hold a post's text, id, domain and date."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pssa_core.errors import InputError, gettext_noop
from pssa_core.text import storable

MAX_TEXT_LENGTH = 10_000
MAX_NAME_LENGTH = 200
MAX_UNPACKED_BYTES = 2 << 30
LINES_BEFORE_HEADER = 20

# In order of preference.
_TEXT = (
    *("full_text", "text", "本文", "ツイート本文", "投稿本文", "投稿内容", "ツイート", "テキスト", "投稿"),
    *("tweet_text", "tweet", "content", "body", "comment", "コメント"),
)
_ID = ("id_str", "id", "tweet_id", "post_id", "ツイートID", "投稿ID")
_DOMAIN = ("domain", "ドメイン")
_DATE = ("created_at", "投稿日時", "日時", "投稿日", "日付", "date", "datetime", "timestamp")


class RawPost(NamedTuple):
    line: int
    text: str
    id: str  # "" where the file gives none
    domain: str
    date: str  # as written


class Row(NamedTuple):
    """A post, with the whole row that it came from."""

    post: RawPost
    header: Sequence[str]
    cells: Sequence[object]

    def has(self, *names: str) -> bool:
        return _find(tuple(self.header), names) is not None

    def get(self, *names: str) -> object:
        """The cell under the first of these names that the row has."""
        position = _find(tuple(self.header), names)
        return self.cells[position] if position is not None and position < len(self.cells) else None


@dataclass(frozen=True)
class Columns:
    """Names that the user gave. The usual names are tried for those left blank."""

    text: str = ""
    id: str = ""
    domain: str = ""
    optional: bool = False  # A table with no text column is read too.

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """The first row that names a text column, so that a title above it does no harm."""
        names = (self.text,) if self.text else _TEXT
        found = [index for index, row in enumerate(rows) if _find(tuple(row), names) is not None]
        if self.optional and not found:
            found = list(range(len(rows)))
        # A title can itself read 投稿 or ツイート; a header of several columns below it is the real one.
        return next((index for index in found if sum(map(bool, rows[index])) > 1), found[0] if found else 0)

    def locate(self, header: Sequence[str], line: int) -> list[int | None]:
        """The positions of text, id, domain and date."""
        positions = []
        for given, usual in ((self.text, _TEXT), (self.id, _ID), (self.domain, _DOMAIN), ("", _DATE)):
            position = _find(tuple(header), (given,) if given else usual)
            if position is None and (given or (usual is _TEXT and not self.optional)):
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


def raw_post(line: int, text: str, post_id: str, domain: str, date: str) -> RawPost:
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
    return RawPost(line, storable(text), storable(post_id.strip()), storable(domain.strip()), date)


def too_large() -> InputError:
    return InputError(gettext_noop("Unpacked, the file is over 2 GiB. Split it into several files."))


@lru_cache(maxsize=1000)
def _find(header: tuple[str, ...], names: tuple[str, ...]) -> int | None:
    folded = [_fold(cell) for cell in header]
    return next((folded.index(name) for name in map(_fold, names) if name in folded), None)


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()
