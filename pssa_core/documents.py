"""Split long posts into sentences that are labelled one by one, and give each sentence its context."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from pssa_core.corpus import Context, Page
from pssa_core.dates import JAPAN, parse_date
from pssa_core.readers import Row
from pssa_core.readers.columns import MAX_NAME_LENGTH
from pssa_core.text import digest_of, normalize, storable

# An ending inside brackets does not count, unless they never close on that line.
_SENTENCE = re.compile(
    r"(?:「[^「」\n]{0,300}」|『[^『』\n]{0,300}』|（[^（）\n]{0,300}）|https?://[!-~]+|[^。．！？!?\n]|(?<=\d)．(?=\d))*"
    r"(?:[。．！？!?]+[」』）)♪…]*|$)",
    re.MULTILINE,
)
_LONGEST_GAP = 30  # of missing sentences. No model looks further back.
_MAX_TITLE_LENGTH = 500
_MAX_ID_LENGTH = MAX_NAME_LENGTH - 10  # A sentence's number is added to it.
_TITLE = ("title", "タイトル", "題名", "件名")


class Document(NamedTuple):
    id: str
    title: str
    date: str  # as written
    rows: list[Row]  # one for each sentence


def sentences(text: str) -> list[str]:
    return [sentence for match in _SENTENCE.findall(text) if (sentence := match.strip())]


def title_of(row: Row) -> str:
    return storable(str(row.get(*_TITLE) or ""))[:_MAX_TITLE_LENGTH]


def documents(rows: Iterable[Row]) -> Iterator[Document]:
    """Rows in a run that share a `document` are its sentences. Any other row is split."""
    for name, run in groupby(rows, _document_name):
        if name:
            ordered = sorted(run, key=_position)
            first = ordered[0]
            yield Document(storable(name)[:MAX_NAME_LENGTH], title_of(first), first.post.date, ordered)
        else:
            yield from map(_split, run)


def _split(row: Row) -> Document:
    post = row.post
    parts = []
    for number, text in enumerate(sentences(post.text), 1):
        sentence_id = f"{post.id[:_MAX_ID_LENGTH]}#{number}" if post.id else ""
        parts.append(row._replace(post=post._replace(text=text, id=sentence_id, sentence=number)))
    return Document(post.id, title_of(row), post.date, parts if len(parts) > 1 else [row])


def normalized_text(sentences: Iterable[str]) -> str:
    return normalize(" ".join(sentences))


def sentence_digest(document_digest: int, position: int) -> int:
    """The same sentence in two documents is two posts, since what is around it can change its label."""
    return digest_of(f"{document_digest} {position}")


def page_of(name: str, title: str, moment: datetime | None, texts: Iterable[str]) -> Page:
    day = moment.astimezone(JAPAN).date() if moment else None
    return Page(name, normalize(title), day, tuple(map(normalize, texts)))


def contexts_of(rows: Sequence[Row]) -> list[Context | None]:
    """Return each row's context. Rows that share a `document` may come in any order."""
    indexes_by_name: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        # A row with no document is named by its text, after a NUL that sets it apart from real names.
        indexes_by_name[_document_name(row) or f"\0{row.post.text}"].append(index)
    contexts: list[Context | None] = [None] * len(rows)
    for name, indexes in indexes_by_name.items():
        first = rows[indexes[0]]
        ordered = sorted(indexes, key=lambda index: _position(rows[index]))
        texts, places = _laid_out([rows[index] for index in ordered])
        page = page_of(name, title_of(first), parse_date(first.post.date), texts)
        for index, place in zip(ordered, places, strict=True):
            contexts[index] = Context(page, place)
    return contexts


def _laid_out(ordered: list[Row]) -> tuple[list[str], list[int]]:
    """Return a document's sentences, with "" for each missing one, and each row's place among them."""
    texts: list[str] = []
    places = []
    expected = _position(ordered[0])
    for row in ordered:
        position = _position(row)
        texts += [""] * min(position - expected, _LONGEST_GAP)
        places.append(len(texts))
        texts.append(row.post.text)
        expected = position + 1
    return texts, places


def _document_name(row: Row) -> str:
    return str(row.get("document") or "")


def _position(row: Row) -> int:
    text = str(row.get("position"))
    return int(text) if text.isdecimal() else 0
