"""Posts of many sentences, in which each sentence is labelled by itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from pssa_core.corpus import Context, Page
from pssa_core.dates import JAPAN, parse_date
from pssa_core.readers import Row
from pssa_core.text import digest_of, normalize, storable

# An ending inside brackets does not count, unless they never close on that line.
_SENTENCE = re.compile(
    r"(?:「[^「」\n]{0,300}」|『[^『』\n]{0,300}』|（[^（）\n]{0,300}）|https?://[!-~]+|[^。．！？!?\n]|(?<=\d)．(?=\d))*"
    r"(?:[。．！？!?]+[」』）)♪…]*|$)",
    re.MULTILINE,
)
_LONGEST_GAP = 30
_TITLE = ("title", "タイトル", "題名", "件名")


class Document(NamedTuple):
    id: str
    title: str
    date: str  # as written
    rows: list[Row]  # one for each sentence


def sentences(text: str) -> list[str]:
    return [sentence for match in _SENTENCE.findall(text) if (sentence := match.strip())]


def title_of(row: Row) -> str:
    return storable(str(row.get(*_TITLE) or ""))[:500]


def documents(rows: Iterable[Row]) -> Iterator[Document]:
    """Rows in a run that share a `document` are its sentences. Any other row is split."""
    for name, run in groupby(rows, lambda row: str(row.get("document") or "")):
        if name:
            own = sorted(run, key=_position)
            yield Document(storable(name)[:200], title_of(own[0]), own[0].post.date, own)
        else:
            yield from map(_split, run)


def _split(row: Row) -> Document:
    post = row.post
    parts = [
        row._replace(
            post=post._replace(text=text, id=post.id and f"{post.id[:190]}#{number}", sentence=number)
        )
        for number, text in enumerate(sentences(post.text) or [""], 1)
    ]
    return Document(post.id, title_of(row), post.date, parts if len(parts) > 1 else [row])


def normalized_text(sentences: Iterable[str]) -> str:
    return normalize(" ".join(sentences))


def sentence_digest(document_digest: int, position: int) -> int:
    """The same sentence in two documents is two posts, since what is around it can change its label."""
    return digest_of(f"{document_digest} {position}")


def page_of(name: str, title: str, moment: datetime | None, texts: Iterable[str]) -> Page:
    return Page(
        name, normalize(title), moment and moment.astimezone(JAPAN).date(), tuple(map(normalize, texts))
    )


def contexts_of(rows: Sequence[Row]) -> list[Context | None]:
    """Rows that share a `document` may come in any order. A missing position is an empty sentence."""
    members: dict[str, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        members[str(row.get("document") or "") or f"\0{row.post.text}"].append(at)
    found: list[Context | None] = [None] * len(rows)
    for name, own in members.items():
        texts: list[str] = []
        places, last = {}, None
        for position, at in sorted((_position(rows[at]), at) for at in own):
            texts += [""] * min(_LONGEST_GAP, 0 if last is None else position - last - 1)
            places[at], last = len(texts), position
            texts.append(rows[at].post.text)
        first = rows[own[0]]
        page = page_of(name, title_of(first), parse_date(first.post.date), texts)
        for at, place in places.items():
            found[at] = Context(page, place)
    return found


def _position(row: Row) -> int:
    text = str(row.get("position"))
    return int(text) if text.isdecimal() else 0
