"""The paper's features of a sentence in its document."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from scipy import sparse

from pssa_core.corpus import Context, Corpus, Page
from pssa_core.future.dates import WEEKDAYS, date_counts
from pssa_core.future.grammar import MOODS, moods
from pssa_core.future.lexicon import Lexicon
from pssa_core.morphology import Morpheme
from pssa_core.prefilters.patterns import PatternFilter, builtin_patterns

DECAY = 0.5
MARKS = "◎○△▲×"
LAST_MORPHEMES = 10
_WEIGHT = 0.25  # beside n-grams that have a length of one together
_FURTHEST = 30  # sentences back, by when the decay has left a billionth
_WEIGHT_OF_AN_EXPRESSION = 0.5  # beside its group
_CLOSING_SENTENCES = 3
_AVERAGE_PLACE = (0.1, 0.2, 0.5, 0.1)  # for a lone sentence; see `_place`


@dataclass(frozen=True)
class FutureFeatures:
    """A model keeps its own copy of the lexicons, so it outlives edits to them."""

    times: Lexicon
    endings: Lexicon
    cues: Lexicon
    patterns: list[str]
    moods: dict[str, list[str]]
    carry: bool = True

    @classmethod
    @cache
    def builtin(cls, carry: bool = True) -> Self:
        return cls(
            Lexicon.builtin("times"),
            Lexicon.builtin("endings"),
            Lexicon.builtin("cues"),
            builtin_patterns("future"),
            MOODS,
            carry,
        )

    def groups(self, corpus: Corpus) -> dict[str, sparse.csr_array]:
        """Return each group of features. A text with no context is a document with no date or title."""
        contexts = [
            context or Context(Page(name="", title="", date=None, sentences=(text,)), position=0)
            for text, context in zip(corpus, corpus.contexts, strict=True)
        ]
        pages, page_of_text = _distinct_pages(contexts)
        by_page = {
            "posted": [_posted(page) for page in pages],
            "title dates": [date_counts(page.title, page.date) > 0 for page in pages],
            "title times": self.times.counts([page.title for page in pages]).sign(),
            "document marks": [_marks("".join(page.sentences)) for page in pages],
        }
        by_text = {
            "dates": [date_counts(text, page.date) for text, (page, _) in zip(corpus, contexts, strict=True)],
            "times": self.times.counts(corpus),
            "carried": self._carried(pages, page_of_text, [context.position for context in contexts]),
            "endings": self.endings.counts(_last_words(corpus)).sign(),
            "cues": self.cues.counts(corpus).sign(),
            "marks": list(map(_marks, corpus)),
        }
        groups = {name: sparse.csr_array(rows, dtype=float)[page_of_text] for name, rows in by_page.items()}
        return groups | {name: sparse.csr_array(rows, dtype=float) for name, rows in by_text.items()}

    def of_the_paper(self, corpus: Corpus) -> sparse.csr_array:
        """Return the paper's features, in which a sentence's time expressions include the carried ones.

        For sentence s they are t_add(s), the sum over k ≤ s of t(k) × 0.5^(s − k).
        """
        groups = self.groups(corpus)
        groups["times"] = groups["times"] + groups.pop("carried")
        return sparse.hstack(list(groups.values()), format="csr")

    def vectors(self, corpus: Corpus) -> sparse.csr_array:
        """Return features for use beside n-grams. Most expressions are rare, so their groups count too."""
        groups = self.groups(corpus)
        lexicons = {
            "times": self.times,
            "carried": self.times,
            "title times": self.times,
            "endings": self.endings,
            "cues": self.cues,
        }
        grouped = {name: lexicon.by_group(groups[name]) for name, lexicon in lexicons.items()}
        singly = [groups[name] * _WEIGHT_OF_AN_EXPRESSION for name in ("times", "endings", "cues")]
        others = [groups[name] for name in ("dates", "title dates", "marks", "document marks")]
        future = list(self.times.groups).index("future")
        future_times = [grouped[name].toarray()[:, future] for name in ("times", "carried")]
        places = list(map(_place, corpus.contexts))
        dense = sparse.csr_array(np.column_stack([*self._grammar(corpus, future_times), places]))
        features = sparse.hstack([*grouped.values(), *singly, *others, dense], format="csr")
        return features.minimum(1) * _WEIGHT

    def _grammar(self, corpus: Corpus, future_times: list[Any]) -> list[Any]:
        """Return columns for the patterns, the moods, and the signs of the future outside the past tense."""
        pattern_hits = PatternFilter(self.patterns).each(corpus)
        any_pattern = pattern_hits.max(axis=1)
        mood_hits = moods(corpus, self.moods)
        past_moods = [list(self.moods).index(name) for name in ("past", "narration")]
        not_past = ~mood_hits[:, past_moods]
        # A word for the future says little in a sentence that goes on in the past tense.
        signs_if_not_past = [signs[:, None] * not_past for signs in (*future_times, any_pattern)]
        return [pattern_hits, any_pattern, mood_hits, *signs_if_not_past]

    def stored(self) -> dict[str, Any]:
        return {
            "carry": self.carry,
            "patterns": self.patterns,
            "moods": self.moods,
            "lexicons": [each.groups for each in (self.times, self.endings, self.cues)],
        }

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        times, endings, cues = map(Lexicon, stored["lexicons"])
        return cls(times, endings, cues, stored["patterns"], stored["moods"], stored["carry"])

    def _carried(self, pages: list[Page], page_of_text: list[int], positions: list[int]) -> sparse.csr_array:
        """Return the time expressions of each text's earlier sentences, which decay with their distance."""
        sentences = [sentence for page in pages for sentence in page.sentences]
        page_starts = np.cumsum([0, *(len(page.sentences) for page in pages)])
        sentence_of_text = page_starts[page_of_text] + positions
        reach = _FURTHEST if self.carry else 0
        texts, sentences_between = np.nonzero(np.arange(reach) < np.array(positions)[:, None])
        distances = sentences_between + 1
        earlier = sentence_of_text[texts] - distances
        decay = sparse.csr_array((DECAY**distances, (texts, earlier)), (len(positions), len(sentences)))
        return decay @ self.times.counts(sentences)


def _distinct_pages(contexts: list[Context]) -> tuple[list[Page], list[int]]:
    """Return each page once, and each context's index among them. Identity is quicker than comparing."""
    pages = {id(context.page): context.page for context in contexts}
    index_of = {identity: index for index, identity in enumerate(pages)}
    return list(pages.values()), [index_of[id(context.page)] for context in contexts]


def _posted(page: Page) -> list[float]:
    """Return the year, the month, the day and the weekday of the posting, scaled to about 0 to 1."""
    if page.date is None:
        return [0] * (3 + len(WEEKDAYS))
    weekdays = [float(at == page.date.weekday()) for at in range(len(WEEKDAYS))]
    return [(page.date.year - 2000) / 50, page.date.month / 12, page.date.day / 31, *weekdays]


def _place(context: Context | None) -> tuple[float, ...]:
    """Say where a sentence stands in its document. Writers tend to close with what they will do next."""
    if context is None or len(context.page.sentences) <= 1:
        return _AVERAGE_PLACE
    size = len(context.page.sentences)
    is_last = context.position == size - 1
    is_closing = context.position >= size - _CLOSING_SENTENCES
    is_first = context.position == 0
    return is_last, is_closing, context.position / size, is_first


def _marks(text: str) -> list[int]:
    plain = text.replace("◯", "○").replace("✕", "×")
    return [plain.count(mark) for mark in MARKS]


def _last_words(corpus: Corpus) -> list[str]:
    return ["".join(words[-LAST_MORPHEMES:]) for words in corpus.words.surfaces(Morpheme.has_letters)]
