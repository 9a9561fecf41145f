"""The paper's model: words without particles, TF-IDF, SVD to 1,000 and scikit-learn's default SVC."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from pssa_core.corpus import Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.kinds import Form
from pssa_core.learning.training import Task
from pssa_core.morphology import Morpheme

DIMENSIONS = 1000
UNDER_SAMPLINGS = 5
_ROWS_AT_ONCE = 1000
_FEWEST_WORDS = 2  # that the SVD takes
_SEEDS = 2**32  # scikit-learn takes only a seed below this.

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Projection:
    """This maps texts to the SVD's dimensions. Unlike the paper's, it is fitted on training data alone."""

    vocabulary: list[str]
    idf: Floats
    components: NDArray[np.float32]

    @classmethod
    def fit(cls, corpus: Corpus, seed: int) -> Self:
        documents = corpus.words.surfaces(_is_content_word)
        if len({word for document in documents for word in document}) < _FEWEST_WORDS:
            raise InputError(gettext_noop("The labelled posts have too few words to train on."))
        vectorizer = TfidfVectorizer(analyzer=list)
        matrix = vectorizer.fit_transform(documents)
        svd = TruncatedSVD(min(DIMENSIONS, *matrix.shape), random_state=seed).fit(matrix)
        vocabulary = vectorizer.get_feature_names_out().tolist()
        return cls(vocabulary, vectorizer.idf_, svd.components_.astype(np.float32))

    def vectors(self, corpus: Corpus) -> Floats:
        documents = corpus.words.surfaces(_is_content_word)
        counts = CountVectorizer(analyzer=list, vocabulary=self.vocabulary).transform(documents)
        return np.asarray(normalize(counts.multiply(self.idf)) @ self.components.T, np.float64)


@dataclass(frozen=True)
class PaperClassifier:
    """The under-sampled form is the mean of five machines."""

    READS_POOL: ClassVar[bool] = False
    READS_CONTEXT: ClassVar[bool] = False

    projection: Projection
    support: NDArray[np.float32]  # every machine's support vectors
    coefficients: Floats  # a column for each machine
    gammas: list[float]
    intercepts: list[float]

    @classmethod
    def train(cls, task: Task) -> Self:
        classes = task.classes()
        corpus = task.corpus()
        projection = Projection.fit(corpus, task.seed)
        vectors = projection.vectors(corpus)
        fitted = list(machines(vectors, classes, task.form, task.seed))
        coefficients = np.zeros((len(vectors), len(fitted)))
        for column, (machine, rows) in enumerate(fitted):
            coefficients[rows[machine.support_], column] = machine.dual_coef_[0]
        used = coefficients.any(axis=1)
        return cls(
            projection,
            vectors[used].astype(np.float32),
            coefficients[used],
            [float(machine.gamma) for machine, _ in fitted],
            [float(machine.intercept_[0]) for machine, _ in fitted],
        )

    def score_table(self, corpus: Corpus) -> Floats:
        vectors = self.projection.vectors(corpus).astype(np.float32)
        margins = np.zeros(len(corpus))
        for start in range(0, len(corpus), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            for machine in range(len(self.gammas)):
                margins[rows] += self._margins(machine, vectors[rows]) / len(self.gammas)
        return np.asarray(expit(margins)[:, None])

    def _margins(self, machine: int, vectors: NDArray[np.float32]) -> Floats:
        coefficients = self.coefficients[:, machine]
        is_support = coefficients != 0
        kernel = rbf_kernel(vectors, self.support[is_support], gamma=self.gammas[machine])
        return np.asarray(kernel @ coefficients[is_support] + self.intercepts[machine])

    def stored(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "projection"}
        return fields | vars(self.projection)

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        projection = Projection(stored["vocabulary"], stored["idf"], stored["components"])
        return cls(
            projection, stored["support"], stored["coefficients"], stored["gammas"], stored["intercepts"]
        )


def random_under_sample(vectors: Floats, classes: NDArray[np.bool_], seed: int) -> NDArray[np.intp]:
    sampler = RandomUnderSampler(random_state=seed)
    sampler.fit_resample(vectors, classes)
    return np.asarray(sampler.sample_indices_)


def machines(
    vectors: Floats,
    classes: NDArray[np.bool_],
    form: Form,
    seed: int,
    under_sample: Callable[[Floats, NDArray[np.bool_], int], NDArray[np.intp]] = random_under_sample,
) -> Iterator[tuple[SVC, NDArray[np.intp]]]:
    """Yield the form's machines, each with the rows that it was fitted on."""
    samples = [np.arange(len(classes))]
    if form == Form.UNDER_SAMPLED:
        samples = [under_sample(vectors, classes, (seed + run) % _SEEDS) for run in range(UNDER_SAMPLINGS)]
    for rows in samples:
        # The default, "scale", written out so that the model can keep it.
        gamma = 1 / (vectors.shape[1] * vectors[rows].var() or 1)
        machine = SVC(gamma=gamma, class_weight="balanced" if form == Form.COST_SENSITIVE else None)
        yield machine.fit(vectors[rows], classes[rows]), rows


def _is_content_word(word: Morpheme) -> bool:
    return word.has_letters() and not word.part_of_speech.startswith("助詞")
