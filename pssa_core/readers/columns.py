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
MAX_DOCUMENT_LENGTH = 100_000
NO_COLUMN = "-"

# In order of preference.
_TEXT = (
    *(
        "full_text",
        "text",
        "本文",
        "ツイート本文",
        "投稿本文",
        "投稿内容",
        "ツイート",
        "テキスト",
        "投稿",
        "ポスト",
    ),
    *("tweet_text", "tweet", "content", "body", "comment", "コメント"),
)
_ID = ("id_str", "id", "tweet_id", "post_id", "status_id", "ツイートID", "投稿ID", "ポストID")
_DOMAIN = ("domain", "ドメイン")
_DATE = ("created_at", "投稿日時", "日時", "投稿日", "日付", "date", "datetime", "timestamp")


class RawPost(NamedTuple):
    line: int
    text: str
    id: str  # "" where the file gives none
    domain: str
    date: str  # as written
    kind: str = ""  # repost, reply or private, where the file says so
    part: str = ""  # the member of an archive
    sentence: int = 0

    @property
    def place(self) -> str:
        """Stands in for an id."""
        return (
            (f"{self.part}-" if self.part else "")
            + f"line{self.line}"
            + (f"#{self.sentence}" if self.sentence else "")
        )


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
    date: str = ""
    optional: bool = False  # A table with no text column is read too.
    long: bool = False  # Texts are documents, which may be far longer than a post.

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """The first row that names a text column, so that a title above it does no harm."""
        found = [index for index, row in enumerate(rows) if self.names_text(row)]
        if self.optional and not found:
            found = list(range(len(rows)))
        # A title can itself read 投稿 or ツイート; a header of several columns below it is the real one.
        return next((index for index in found if sum(map(bool, rows[index])) > 1), found[0] if found else 0)

    def locate(self, header: Sequence[str], line: int) -> list[int | None]:
        """The positions of text, id, domain and date."""
        positions = []
        for given, usual in ((self.text, _TEXT), (self.id, _ID), (self.domain, _DOMAIN), (self.date, _DATE)):
            position = _find(tuple(header), (given,) if given else usual) if given != NO_COLUMN else None
            if position is None and given != NO_COLUMN and (given or (usual is _TEXT and not self.optional)):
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

    def names_text(self, header: Sequence[str]) -> bool:
        return _find(tuple(header), (self.text,) if self.text else _TEXT) is not None

    def post(self, line: int, values: Sequence[str], kind: str = "") -> RawPost:
        """`values` are the cells that `locate` found."""
        return _raw_post(line, values, kind, MAX_DOCUMENT_LENGTH if self.long else MAX_TEXT_LENGTH)


def id_among(header: Sequence[str]) -> int | None:
    return _find(tuple(header), _ID)


def _raw_post(line: int, values: Sequence[str], kind: str, longest: int) -> RawPost:
    text, post_id, domain, date = values
    if len(text) > longest:
        raise InputError(
            gettext_noop("Line %(line)s: the text is longer than %(limit)s characters."),
            line=line,
            limit=longest,
        )
    if max(len(post_id), len(domain)) > MAX_NAME_LENGTH:
        raise InputError(
            gettext_noop("Line %(line)s: the id or the domain is longer than %(limit)s characters."),
            line=line,
            limit=MAX_NAME_LENGTH,
        )
    return RawPost(line, storable(text), storable(post_id.strip()), storable(domain.strip()), date, kind)


def too_large() -> InputError:
    return InputError(gettext_noop("Unpacked, the file is over 2 GiB. Split it into several files."))


@lru_cache(maxsize=1000)
def _find(header: tuple[str, ...], names: tuple[str, ...]) -> int | None:
    folded = [_fold(cell) for cell in header]
    return next((folded.index(name) for name in map(_fold, names) if name in folded), None)


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()
