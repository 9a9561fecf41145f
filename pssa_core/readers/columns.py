"""The rows that every reader yields, and how it finds the columns of a post's text, id, domain and date."""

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
_MAX_HEADER_SHOWN = 200  # characters, in a message

# In order of preference.
_TEXT = (
    *("full_text", "text", "本文", "ツイート本文", "投稿本文", "投稿内容"),
    *("ツイート", "テキスト", "投稿", "ポスト"),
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
        """The post's place in its file stands in for a missing id."""
        part = f"{self.part}-" if self.part else ""
        sentence = f"#{self.sentence}" if self.sentence else ""
        return f"{part}line{self.line}{sentence}"


class Row(NamedTuple):
    """A row holds a post, and all the cells that it came with."""

    post: RawPost
    header: Sequence[str]
    cells: Sequence[object]

    def has(self, *names: str) -> bool:
        return _find(tuple(self.header), names) is not None

    def get(self, *names: str) -> object:
        """Return the cell under the first of these names that the row has."""
        position = _find(tuple(self.header), names)
        return self.cells[position] if position is not None and position < len(self.cells) else None


@dataclass(frozen=True)
class Columns:
    """These are the names that the user gave. The usual names are tried for those left blank."""

    text: str = ""
    id: str = ""
    domain: str = ""
    date: str = ""
    optional: bool = False  # A table with no text column is read too.
    long: bool = False  # Texts are documents, which may be far longer than a post.

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """Return the first row that names a text column, so that a title above it does no harm."""
        candidates = [index for index, row in enumerate(rows) if self.names_text(row)]
        if self.optional and not candidates:
            candidates = list(range(len(rows)))
        # A title can itself read 投稿 or ツイート; a header of several columns below it is the real one.
        for index in candidates:
            if len([cell for cell in rows[index] if cell]) > 1:
                return index
        return candidates[0] if candidates else 0

    def locate(self, header: Sequence[str], line: int) -> list[int | None]:
        """Return the positions of the text, the id, the domain and the date."""
        return [
            _position(header, line, self.text, _TEXT, required=not self.optional),
            _position(header, line, self.id, _ID),
            _position(header, line, self.domain, _DOMAIN),
            _position(header, line, self.date, _DATE),
        ]

    def names_text(self, header: Sequence[str]) -> bool:
        return _find(tuple(header), (self.text,) if self.text else _TEXT) is not None

    def post(self, line: int, values: Sequence[str], kind: str = "") -> RawPost:
        """Make a post of the four cells that `locate` found."""
        text, post_id, domain, date = values
        longest = MAX_DOCUMENT_LENGTH if self.long else MAX_TEXT_LENGTH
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


def id_among(header: Sequence[str]) -> int | None:
    return _find(tuple(header), _ID)


def too_large() -> InputError:
    return InputError(gettext_noop("Unpacked, the file is over 2 GiB. Split it into several files."))


def _position(
    header: Sequence[str], line: int, given: str, usual: tuple[str, ...], *, required: bool = False
) -> int | None:
    """Find a column by the name that the user gave, or else by its usual names."""
    if given == NO_COLUMN:
        return None
    position = _find(tuple(header), (given,) if given else usual)
    if position is None and (given or required):
        raise InputError(
            gettext_noop(
                "Line %(line)s has no column “%(column)s”, only: %(found)s. "
                "Rename the column, or give its name when you upload."
            ),
            line=line,
            column=given or "text",
            found=storable(", ".join(header)[:_MAX_HEADER_SHOWN]),
        )
    if position is not None and list(map(_fold, header)).count(_fold(header[position])) > 1:
        raise InputError(
            gettext_noop("Line %(line)s has two columns named “%(column)s”. Rename one of them."),
            line=line,
            column=header[position],
        )
    return position


@lru_cache(maxsize=1000)
def _find(header: tuple[str, ...], names: tuple[str, ...]) -> int | None:
    folded = [_fold(cell) for cell in header]
    for name in map(_fold, names):
        if name in folded:
            return folded.index(name)
    return None


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name)).casefold()
