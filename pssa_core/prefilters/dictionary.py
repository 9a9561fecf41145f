"""The paper's prefilter: a post is a hit when it holds a dictionary entry."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.morphology import Analyzer
from pssa_core.plan import Matching
from pssa_core.prefilters import Match
from pssa_core.search import Search
from pssa_core.text import digest_of, normalize


class DictionaryFilter:
    """Entries may have spaces between morphemes, as the published dictionaries do.

    With `parts_of_speech`, an entry is kept when any of its morphemes has one of them.
    """

    def __init__(
        self,
        entries: Iterable[str],
        *,
        matching: Matching = Matching.SUBSTRING,
        parts_of_speech: Collection[str] = (),
        analyzer: Analyzer | None = None,
    ) -> None:
        self._matching = matching
        self._analyzer = analyzer or Analyzer()
        spaced = (" ".join(map(normalize, entry.split())).strip() for entry in entries)
        self.entries = [entry for entry in dict.fromkeys(spaced) if entry]
        if parts_of_speech:
            self.entries = [entry for entry in self.entries if self._has_any(entry, parts_of_speech)]
        forms = {form: entry for entry in self.entries for form in self._forms(entry)}
        self._search = Search(list(forms))
        self._entry_of_form = list(forms.values())
        self._note_name = f"dictionary{digest_of(ascii([str(matching), *forms]))}"

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return Corpus.of(texts, self._analyzer).note(self._note_name, self._hits).astype(np.float64)

    def _hits(self, corpus: Corpus) -> NDArray[np.bool_]:
        found = map(self._search.find, self._searchable(corpus))
        return np.fromiter(map(bool, found), bool, len(corpus))

    def matches(self, texts: Sequence[str]) -> list[Match]:
        corpus = Corpus.of(texts, self._analyzer)
        found = []
        for number, text in enumerate(self._searchable(corpus)):
            for form, start, end in self._search.find(text, overlapping=True):
                if self._matching == Matching.BASE_FORM:
                    places = corpus.words.places(number, corpus[number])
                    # A match starts at the space before its first word, and takes in the one after its last.
                    first_word = text.count(" ", 0, start)
                    last_word = text.count(" ", 0, end) - 2
                    start, _ = places[first_word]
                    _, end = places[last_word]
                found.append(Match(number, self._entry_of_form[form].replace(" ", ""), start, end))
        return found

    def _searchable(self, texts: Sequence[str]) -> Sequence[str]:
        if self._matching == Matching.SUBSTRING:
            return texts
        # Spaces on both sides of each word keep matches on word boundaries.
        words = Corpus.of(texts, self._analyzer).words
        bases = [" " + word.base.replace(" ", "_") for word in words.vocabulary[1:]]
        spelled = np.array([" \0", *bases], object)  # The first word of a vocabulary ends a text.
        return "".join(spelled[words.ids]).split("\0")[:-1]

    def _has_any(self, entry: str, parts_of_speech: Collection[str]) -> bool:
        found = self._analyzer.morphemes(entry)
        return any(morpheme.part_of_speech.startswith(tuple(parts_of_speech)) for morpheme in found)

    def _forms(self, entry: str) -> list[str]:
        joined = normalize(entry)
        if self._matching == Matching.SUBSTRING:
            return [joined]
        # Out of context MeCab may cut an entry differently from its author, so both cuts match.
        return [f" {entry} ", *self._searchable([joined])]
