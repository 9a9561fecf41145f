"""Recognise an erased post and its copies by marks, which are hashes that do not give the text back.

An erasure leaves marks. Any row has marks of its own to look for, and is a copy if one of them was left.
The marks are stored, so a change to how one is made would bring erased posts back.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto

from pssa_core.post_ids import without_upload
from pssa_core.text import URL_TOKEN, digest_of

SHORTEST_DISTINCTIVE = 10  # characters. Different people write a shorter text by chance.
_OPENING_STEP = 20  # Smaller steps would let somebody guess a text piece by piece.
_LONGEST_OPENING = 140  # X cuts a repost there.
_BROKEN_END = len("https://")  # A cut can leave the start of an address, which no longer looks like one.
_REPOST = re.compile(r"(?:rt|qt) ?@[a-z0-9_.@-]+ ?:?")
_CUT = re.compile(r"(?:…|\.+)$")


class Unit(Enum):
    POST = auto()
    DOCUMENT = auto()
    SENTENCE = auto()


def body_of(normalized: str) -> str:
    """Return the text without its addresses and spaces, which differ between copies."""
    return normalized.replace(URL_TOKEN, "").replace(" ", "")


def is_distinctive(normalized: str) -> bool:
    return len(body_of(normalized)) >= SHORTEST_DISTINCTIVE


def own_mark(post_id: str, normalized: str) -> int:
    """Return the mark that stands for this text under this id, and for no other post."""
    return _mark("own", without_upload(post_id), body_of(normalized))


def barred_id_mark(post_id: str) -> int:
    """Return the mark that stands for whatever has this id."""
    return _mark("id", post_id)


def spent_id_mark(post_id: str) -> int:
    """Return the mark that says that a post with this id was erased. It keeps nothing out."""
    return _mark("spent", post_id)


def sentence_mark(digest: int) -> int:
    """Return the mark that stands for one place in one text."""
    return _mark("sentence", str(digest))


def holder_mark(normalized_document: str) -> int:
    """Return the mark that stands for a document that has lost a sentence, where it is one whole post."""
    return _mark("holder", body_of(normalized_document))


def text_marks(normalized: str) -> set[int]:
    """Return the marks that stand for this text under any id, and for its reposts."""
    body = body_of(normalized)
    if not body:
        return set()
    ends = range(_OPENING_STEP, min(len(body), _LONGEST_OPENING) + 1, _OPENING_STEP)
    return {_mark("text", body), *(_mark("opening", body[:end]) for end in ends)}


def needle(normalized: str) -> str:
    """Return a part of the body that the body of every copy holds."""
    return body_of(normalized)[:_OPENING_STEP]


def marks_of_originals(normalized: str, unit: Unit, digest: int = 0) -> list[int]:
    """Return the marks that an erasure would have left, if this row were a copy of what it erased."""
    marks = [sentence_mark(digest)] if unit is Unit.SENTENCE else []
    if unit is Unit.SENTENCE and not is_distinctive(normalized):
        return marks
    bodies = [body_of(normalized)]
    reposts = _REPOST.finditer(normalized) if "@" in normalized else ()  # The check is far quicker.
    for repost in reposts:
        reposted = body_of(normalized[repost.end() :])
        bodies.append(reposted)
        if _CUT.search(reposted):
            uncut = _CUT.sub("", reposted)
            bodies.append(uncut)
            marks += _opening_marks(uncut)
    kinds = ("text", "holder") if unit is Unit.POST else ("text",)
    return marks + [_mark(kind, body) for kind in kinds for body in bodies]


class Erased:
    """This holds the marks that a project's erasures have left, for an import to ask."""

    def __init__(self, marks: Iterable[int]) -> None:
        self._marks = set(marks)

    def __bool__(self) -> bool:
        return bool(self._marks)

    def covers(self, post_id: str, normalized: str, unit: Unit = Unit.POST, digest: int = 0) -> bool:
        if not self._marks:
            return False
        own = [own_mark(post_id, normalized), *marks_of_originals(normalized, unit, digest)]
        if not self._marks.isdisjoint(own):
            return True
        if barred_id_mark(post_id) not in self._marks:
            return False
        self._marks |= text_marks(normalized)  # Only the id was known, and the file may go on with copies.
        return True


def _opening_marks(cut_body: str) -> list[int]:
    intact = min(len(cut_body) - _BROKEN_END, _LONGEST_OPENING)
    end = intact // _OPENING_STEP * _OPENING_STEP
    return [_mark("opening", cut_body[:end])] if end > 0 else []


def _mark(*parts: str) -> int:
    return digest_of("\0".join(parts))
