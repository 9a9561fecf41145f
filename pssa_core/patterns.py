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
_SENTENCE_END = re.compile(r"[。.!?…‥♪」)]+")
Positions = NDArray[np.intp]


class Choice(NamedTuple):
    text: str  # "" for any one word
    tag: str  # of its last word; "" for any


class Spans(NamedTuple):
    """Matches, as the position of each one's first word and the position after its last."""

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
        self._pieces = [
            [[self._choice(choice) for choice in part.split("|")] for part in piece.split()]
            for piece in re.split("[~〜]|\\.{3}", plain)
            if piece.strip()
        ]
        if not self._pieces or len(source) > MAX_PATTERN_LENGTH:
            raise self._unreadable()

    def find(self, index: "WordIndex") -> Spans:
        found = index.sequence(self._pieces[0])
        for piece in self._pieces[1:]:
            found = _followed_by(found, index.sequence(piece), index.words)
        return found

    def _choice(self, source: str) -> Choice:
        parsed = _CHOICE.fullmatch(source)
        if not parsed or not any(choice := Choice(normalize(parsed[1]), parsed[2] or "")):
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
    """One a line. Plain words may also be separated by commas."""
    lines = (
        [line] if re.search(r"[|｜\[［]", line) else re.split("[,，、､]", line) for line in text.splitlines()
    )
    return list(dict.fromkeys(part.strip() for line in lines for part in line if part.strip()))


class WordIndex:
    """Finds words by spelling or tag."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._spelled: dict[str, list[int]] = defaultdict(list)
        for number, word in enumerate(words.vocabulary):
            for spelling in {word.surface, word.base}:
                self._spelled[spelling].append(number)
        self._tagged: dict[str, NDArray[np.bool_]] = {"": np.arange(len(words.vocabulary)) > 0}

    def sequence(self, parts: list[list[Choice]]) -> Spans:
        found = None
        for part in parts:
            found = _union([spans for choice in part for spans in self._extend(found, choice)])
        assert found is not None
        return found

    def _extend(self, before: Spans | None, choice: Choice) -> Iterator[Spans]:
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
        ids = self.words.ids
        if before is None:
            starts = np.flatnonzero(wanted[ids])
            return Spans(starts, starts + 1)
        inside = ids[before.ends - 1] != 0  # Nothing follows the end of a text.
        starts, ends = before.starts[inside], before.ends[inside]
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
    """In order, with one match for each end."""
    nothing = np.empty(0, np.intp)
    ends, first = np.unique(np.concatenate([nothing, *(way.ends for way in ways)]), return_index=True)
    return Spans(np.concatenate([nothing, *(way.starts for way in ways)])[first], ends)


def _followed_by(earlier: Spans, later: Spans, words: Words) -> Spans:
    nearest = np.searchsorted(earlier.ends, later.starts, side="right") - 1
    starts, ends = earlier.starts[nearest[nearest >= 0]], later.ends[nearest >= 0]
    same_text = words.text_at(starts) == words.text_at(ends - 1)
    return Spans(starts[same_text], ends[same_text])
