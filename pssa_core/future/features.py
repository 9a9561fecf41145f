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
from pssa_core.prefilters.patterns import PatternFilter, builtin_patterns

DECAY = 0.5
MARKS = "◎○△▲×"
LAST_MORPHEMES = 10
_WEIGHT = 0.25  # beside n-grams that have a length of one together
_FURTHEST = 30  # sentences back, by when the decay has left a billionth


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
        """A text with no context is a document by itself, with neither date nor title."""
        contexts = [
            context or Context(Page("", "", None, (text,)), 0)
            for text, context in zip(corpus, corpus.contexts, strict=True)
        ]
        pages = list({id(page): page for page, _ in contexts}.values())
        number = {id(page): at for at, page in enumerate(pages)}
        of_text = [number[id(page)] for page, _ in contexts]
        by_page = {
            "posted": [_posted(page) for page in pages],
            "title dates": [date_counts(page.title, page.date) > 0 for page in pages],
            "title times": self.times.counts([page.title for page in pages]).sign(),
            "document marks": [_marks("".join(page.sentences)) for page in pages],
        }
        by_text = {
            "dates": [date_counts(text, page.date) for text, (page, _) in zip(corpus, contexts, strict=True)],
            "times": self.times.counts(corpus),
            "carried": self._carried(pages, of_text, [position for _, position in contexts]),
            "endings": self.endings.counts(_last_words(corpus)).sign(),
            "cues": self.cues.counts(corpus).sign(),
            "marks": list(map(_marks, corpus)),
        }
        own = {name: sparse.csr_array(rows, dtype=float) for name, rows in by_text.items()}
        return {name: sparse.csr_array(rows, dtype=float)[of_text] for name, rows in by_page.items()} | own

    def of_the_paper(self, corpus: Corpus) -> sparse.csr_array:
        """t_add(s), the sum over k ≤ s of t(k) × 0.5^(s − k), stands for the sentence's time expressions."""
        groups = self.groups(corpus)
        groups["times"] = groups["times"] + groups.pop("carried")
        return sparse.hstack(list(groups.values()), format="csr")

    def vectors(self, corpus: Corpus) -> sparse.csr_array:
        """For use beside n-grams. Most expressions are too rare to learn, so their groups count too."""
        groups = self.groups(corpus)
        lexicons = {
            "times": self.times,
            "carried": self.times,
            "title times": self.times,
            "endings": self.endings,
            "cues": self.cues,
        }
        grouped = [lexicon.by_group(groups[name]) for name, lexicon in lexicons.items()]
        singly = [groups[name] * 0.5 for name in ("times", "endings", "cues")]
        others = [groups[name] for name in ("dates", "title dates", "marks", "document marks")]
        ahead = [each.toarray()[:, list(self.times.groups).index("future")] for each in grouped[:2]]
        more = sparse.csr_array(np.column_stack([*self._grammar(corpus, *ahead), _places(corpus)]))
        return sparse.hstack([*grouped, *singly, *others, more], format="csr").minimum(1) * _WEIGHT

    def _grammar(self, corpus: Corpus, named: Any, carried: Any) -> list[Any]:
        """A word for the future says little in a sentence that goes on in the past tense."""
        cued, found = PatternFilter(self.patterns).each(corpus), moods(corpus, self.moods)
        not_past = ~found[:, [list(self.moods).index(name) for name in ("past", "narration")]]
        return [
            cued,
            cued.max(axis=1),
            found,
            *(signs[:, None] * not_past for signs in (named, carried, cued.max(axis=1))),
        ]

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

    def _carried(self, pages: list[Page], of_text: list[int], positions: list[int]) -> sparse.csr_array:
        starts = np.cumsum([0, *(len(page.sentences) for page in pages)])
        counts = self.times.counts([sentence for page in pages for sentence in page.sentences])
        rows, back = np.nonzero(np.arange(_FURTHEST * self.carry) < np.array(positions)[:, None])
        earlier = (starts[of_text] + positions)[rows] - back - 1
        return sparse.csr_array((DECAY ** (back + 1), (rows, earlier)), (len(positions), starts[-1])) @ counts


def _posted(page: Page) -> list[float]:
    """Year, month, day and weekday, scaled to about 0 to 1."""
    if page.date is None:
        return [0] * (3 + len(WEEKDAYS))
    weekdays = [float(at == page.date.weekday()) for at in range(len(WEEKDAYS))]
    return [(page.date.year - 2000) / 50, page.date.month / 12, page.date.day / 31, *weekdays]


def _places(corpus: Corpus) -> list[tuple[float, ...]]:
    """Writers tend to close with what they will do next. A lone sentence gets an average place."""
    places = [(each.position, len(each.page.sentences)) if each else (0, 1) for each in corpus.contexts]
    return [
        (at == size - 1, at >= size - 3, at / size, at == 0) if size > 1 else (0.1, 0.2, 0.5, 0.1)
        for at, size in places
    ]


def _marks(text: str) -> list[int]:
    return list(map(text.replace("◯", "○").replace("✕", "×").count, MARKS))


def _last_words(corpus: Corpus) -> list[str]:
    words = corpus.words
    kept = [word.surface if any(map(str.isalnum, word.surface)) else "" for word in words.vocabulary]
    texts = ([kept[at] for at in ids.tolist() if kept[at]] for ids in np.split(words.ids, words.bounds[1:-1]))
    return ["".join(own[-LAST_MORPHEMES:]) for own in texts]
