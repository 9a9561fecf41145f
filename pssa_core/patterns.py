"""Patterns over base forms and parts of speech, such as `〜てほしい` or `[動詞] べき|べし`.

Each step of a match only narrows an array of word positions, so no pattern can take more than linear time.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.errors import InputError, gettext_noop
from pssa_core.morphology import Morpheme, Words
from pssa_core.text import normalize

MAX_PATTERN_LENGTH = 200
MOST_PATTERNS = 200
TAGS = (
    *("名詞", "動詞", "形容詞", "副詞", "助詞", "助動詞", "連体詞", "接続詞", "接頭詞", "感動詞", "記号"),
    *("名詞-形容動詞語幹", "名詞-サ変接続", "名詞-固有名詞", "名詞-数", "名詞-副詞可能", "名詞-非自立"),
    *("動詞-自立", "動詞-非自立", "助詞-接続助詞", "助詞-終助詞", "助詞-格助詞"),
    *("基本形", "未然", "連用", "仮定", "命令", "文末"),
)

_CHOICE = re.compile(r"([^\[\]]*)(?:\[([^\[\]]+)\])?")
_GAP = re.compile(r"[~〜]|\.{3}")
_SIGN_OF_A_PATTERN = re.compile(r"[|｜\[［]")
_SENTENCE_END = re.compile(r"[。.!?…‥♪」)]+")
Positions = NDArray[np.intp]


class Choice(NamedTuple):
    text: str  # "" for any one word
    tag: str  # of its last word; "" for any


class Spans(NamedTuple):
    """Each match is given by the position of its first word and the position after its last."""

    starts: Positions
    ends: Positions


class Pattern:
    """Parts that follow each other are separated by spaces, and 〜 allows any words between two.

    A part is text, a [tag], or text[tag]; | separates its alternatives. Text matches whole words, however
    MeCab cuts it, each as written or in its base form.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        plain = re.sub(r"\s*\|\s*", "|", unicodedata.normalize("NFKC", source))
        self._pieces = [self._parts(piece) for piece in _GAP.split(plain) if piece.strip()]
        if not self._pieces or len(source) > MAX_PATTERN_LENGTH:
            raise self._unreadable()

    def find(self, index: "WordIndex") -> Spans:
        found = index.sequence(self._pieces[0])
        for piece in self._pieces[1:]:
            found = _followed_by(found, index.sequence(piece), index.words)
        return found

    def _parts(self, piece: str) -> list[list[Choice]]:
        """Read what stands between two gaps, as a list of alternatives for each part."""
        return [list(map(self._choice, part.split("|"))) for part in piece.split()]

    def _choice(self, source: str) -> Choice:
        parsed = _CHOICE.fullmatch(source)
        if not parsed:
            raise self._unreadable()
        choice = Choice(text=normalize(parsed[1]), tag=parsed[2] or "")
        if not choice.text and not choice.tag:
            raise self._unreadable()
        if choice.tag and choice.tag not in TAGS:
            raise InputError(
                gettext_noop("The pattern “%(pattern)s” has [%(tag)s], which is not one of: %(tags)s."),
                pattern=self.source,
                tag=choice.tag,
                tags="、".join(TAGS),
            )
        return choice

    def _unreadable(self) -> InputError:
        return InputError(
            gettext_noop(
                "The pattern “%(pattern)s” cannot be read. Write one a line, like 〜てほしい or [動詞] べき."
            ),
            pattern=self.source[:MAX_PATTERN_LENGTH],
        )


def check_patterns(sources: Sequence[str]) -> None:
    if len(sources) > MOST_PATTERNS:
        raise InputError(
            gettext_noop("Give at most %(limit)s words and patterns. A longer list can be a dictionary."),
            limit=MOST_PATTERNS,
        )
    for source in sources:
        Pattern(source)


def typed_patterns(text: str) -> list[str]:
    """Read one pattern a line. Plain words may also be separated by commas."""
    patterns = []
    for line in text.splitlines():
        parts = [line] if _SIGN_OF_A_PATTERN.search(line) else re.split("[,，、､]", line)
        patterns += [part.strip() for part in parts if part.strip()]
    return list(dict.fromkeys(patterns))


class WordIndex:
    """The index finds words by their spelling or their tag."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._spelled: dict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(words.vocabulary):
            for spelling in {word.surface, word.base}:
                self._spelled[spelling].append(number)
        all_but_the_end = np.arange(len(words.vocabulary)) > 0
        self._tagged: dict[str, NDArray[np.bool_]] = {"": all_but_the_end}

    def sequence(self, parts: list[list[Choice]]) -> Spans:
        """Return the matches of parts that follow each other directly."""
        found = None
        for part in parts:
            found = _union([spans for choice in part for spans in self._extend(found, choice)])
        assert found is not None
        return found

    def _extend(self, before: Spans | None, choice: Choice) -> Iterator[Spans]:
        """Yield the matches that go on with the choice. With none `before`, they may start anywhere."""
        if not choice.text:
            yield self._step(before, self._with_tag(choice.tag))
            return
        # reached[n] holds the matches that have used the text's first n characters.
        reached = {0: before}
        for end in range(1, len(choice.text) + 1):
            allowed = self._with_tag(choice.tag if end == len(choice.text) else "")
            ways = []
            for start, spans in reached.items():
                if numbers := self._spelled.get(choice.text[start:end]):
                    wanted = np.zeros_like(allowed)
                    wanted[numbers] = allowed[numbers]
                    ways.append(self._step(spans, wanted))
            if ways:
                reached[end] = _union(ways)
        if whole := reached.get(len(choice.text)):
            yield whole

    def _step(self, before: Spans | None, wanted: NDArray[np.bool_]) -> Spans:
        """Add one word to each match, and keep the match if that word is wanted."""
        ids = self.words.ids
        if before is None:
            starts = np.flatnonzero(wanted[ids])
            return Spans(starts, starts + 1)
        inside = ids[before.ends - 1] != 0  # Nothing follows the end of a text.
        starts = before.starts[inside]
        ends = before.ends[inside]
        fits = wanted[ids[ends]]
        return Spans(starts[fits], ends[fits] + 1)

    def _with_tag(self, tag: str) -> NDArray[np.bool_]:
        if tag not in self._tagged:
            self._tagged[tag] = np.array([_has_tag(word, tag) for word in self.words.vocabulary])
        return self._tagged[tag]


def _has_tag(word: Morpheme, tag: str) -> bool:
    if tag == "文末" and _SENTENCE_END.fullmatch(word.surface):
        return True
    return word.part_of_speech.startswith(tag) or word.inflection.startswith(tag)


def _union(ways: list[Spans]) -> Spans:
    """Return all the matches in order, with only one for each end."""
    nothing = np.empty(0, np.intp)
    starts = np.concatenate([nothing, *(way.starts for way in ways)])
    ends = np.concatenate([nothing, *(way.ends for way in ways)])
    distinct_ends, first = np.unique(ends, return_index=True)
    return Spans(starts[first], distinct_ends)


def _followed_by(earlier: Spans, later: Spans, words: Words) -> Spans:
    """Join each later match to the nearest earlier one in the same text."""
    nearest = np.searchsorted(earlier.ends, later.starts, side="right") - 1
    has_one_before = nearest >= 0
    starts = earlier.starts[nearest[has_one_before]]
    ends = later.ends[has_one_before]
    same_text = words.text_at(starts) == words.text_at(ends - 1)
    return Spans(starts[same_text], ends[same_text])
