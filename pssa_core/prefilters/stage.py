"""A stage's prefilter: several filters combined, and a least length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import Corpus
from pssa_core.morphology import Analyzer
from pssa_core.plan import Combine, Filter, Stage
from pssa_core.prefilters import Match, Prefilter, RuleFilter, hits
from pssa_core.prefilters.dictionary import DictionaryFilter
from pssa_core.prefilters.patterns import BUILTIN_PATTERNS, PatternFilter, builtin_patterns


class _WithStandIn(NamedTuple):
    """The stand-in scores the texts for which the first filter gives NaN."""

    first: Prefilter
    stand_in: Prefilter

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        scores = self.first.scores(texts)
        return np.where(np.isnan(scores), self.stand_in.scores(texts), scores)


class StageFilter:
    """`learned` is the model of the answers so far. Until there is one, the other filters decide alone.

    `bert` has learned to imitate the dictionary, which stands in for it on the texts that it has not scored.
    """

    def __init__(
        self,
        stage: Stage,
        entries: Sequence[str],
        analyzer: Analyzer | None = None,
        learned: Prefilter | None = None,
        bert: Prefilter | None = None,
    ) -> None:
        self._stage = stage
        self._analyzer = analyzer
        self._rules: list[RuleFilter] = [
            PatternFilter(builtin_patterns(name)) for name in BUILTIN_PATTERNS if name in stage.filters
        ]
        if stage.patterns:
            self._rules.append(PatternFilter(stage.patterns))
        self._filters: list[Prefilter] = list(self._rules)
        if learned and Filter.LEARNED in stage.filters:
            self._filters.append(learned)
        if {Filter.DICTIONARY, Filter.BERT} & set(stage.filters):
            dictionary = DictionaryFilter(
                entries, matching=stage.matching, parts_of_speech=stage.parts_of_speech, analyzer=analyzer
            )
            self._rules.append(dictionary)
            if Filter.BERT in stage.filters and bert:
                self._filters.append(_WithStandIn(bert, dictionary))
            if Filter.DICTIONARY in stage.filters or not bert:
                self._filters.append(dictionary)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        corpus = Corpus.of(texts, self._analyzer)
        each = [part.scores(corpus) for part in self._filters] or [np.zeros(len(corpus))]
        combined = np.min(each, axis=0) if self._stage.combine == Combine.ALL else np.max(each, axis=0)
        lengths = np.fromiter(map(len, corpus), int)
        return np.where(lengths >= self._stage.min_length, combined, 0.0)

    def matches(self, texts: Sequence[str]) -> list[Match]:
        corpus = Corpus.of(texts, self._analyzer)
        return [match for rule in self._rules for match in rule.matches(corpus)]


def hits_of_each(filters: Sequence[StageFilter], corpus: Corpus) -> NDArray[np.bool_]:
    """Return the hits, with a row for each text and a column for each filter."""
    return np.array([hits(each, corpus) for each in filters], bool).reshape(-1, len(corpus)).T
