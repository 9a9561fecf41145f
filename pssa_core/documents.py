"""Posts of many sentences, in which each sentence is labelled by itself."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from pssa_core.readers import Row
from pssa_core.text import storable

# An ending inside brackets does not count, unless they never close on that line.
_SENTENCE = re.compile(
    r"(?:「[^「」\n]{0,300}」|『[^『』\n]{0,300}』|（[^（）\n]{0,300}）|https?://[!-~]+|[^。．！？!?\n]|(?<=\d)．(?=\d))*"
    r"(?:[。．！？!?]+[」』）)♪…]*|$)",
    re.MULTILINE,
)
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
            own = list(run)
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
    return Document(post.id, title_of(row), post.date, parts)
