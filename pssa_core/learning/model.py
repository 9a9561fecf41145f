"""A trained model: train it, label texts with it, save it and load it."""

import hashlib
import json
import platform
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from os import PathLike
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import CORPUS_SIZE, Context, Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.kinds import Kind
from pssa_core.learning.training import Classifier, Extra, Task
from pssa_core.morphology import Analyzer
from pssa_core.prefilters import THRESHOLD
from pssa_core.text import normalize

FORMAT = 1
_LIBRARIES = ("pssa", "scikit-learn", "numpy", "mecab-python3", "ipadic", "neologdn")
_SETTINGS_ON_RECORD = ("encoder", "carry")  # of those that a classifier stores
_SIGNS_OF_DAMAGE = (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error)


class Prediction(NamedTuple):
    score: float  # of the rare class; a half or more is positive
    positive: bool
    labels: list[str]  # none for a negative, or from a model that does not tell the labels apart
    label_scores: dict[str, float]


@dataclass(frozen=True)
class Model:
    classifier: Classifier
    record: dict[str, Any]  # what it is, and what it was trained on and with
    analyzer: Analyzer

    @property
    def reads_context(self) -> bool:
        return self.classifier.READS_CONTEXT

    def predict(self, texts: Iterable[str], contexts: Iterable[Context | None] = ()) -> Iterator[Prediction]:
        """Label texts as people wrote them. Only the future models look at `contexts`."""
        return self.predict_normalized(map(normalize, texts), contexts)

    def predict_normalized(
        self, texts: Iterable[str], contexts: Iterable[Context | None]
    ) -> Iterator[Prediction]:
        texts_left = iter(texts)
        contexts_left = iter(contexts)
        while batch := list(islice(texts_left, CORPUS_SIZE)):
            corpus = Corpus(batch, self.analyzer, list(islice(contexts_left, CORPUS_SIZE)))
            yield from map(self.prediction, self.score_table(corpus).tolist())

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Score normalised texts for the rare class, as a prefilter does."""
        return self.score_table(Corpus.of(texts, self.analyzer))[:, 0]

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        """Return the classifier's scores, but zeros for an empty text."""
        has_text = [[bool(text)] for text in corpus]
        return np.where(has_text, self.classifier.score_table(corpus), 0.0)

    def prediction(self, row: Sequence[float]) -> Prediction:
        """Read a row of the score table."""
        score, *scores_of_labels = row
        names = self.record["labels"]
        if not scores_of_labels and len(names) == 1:
            scores_of_labels = [score]
        label_scores = dict(zip(names, scores_of_labels, strict=False))
        positive = score >= THRESHOLD
        labels = _chosen_labels(label_scores) if positive else []
        return Prediction(score, positive, labels, label_scores)

    def save(self, file: IO[bytes]) -> None:
        """Write a zip of NumPy arrays, one of which holds JSON."""
        stored = self.classifier.stored()
        arrays = {name: value for name, value in stored.items() if isinstance(value, np.ndarray)}
        values = {name: value for name, value in stored.items() if name not in arrays}
        text = json.dumps({"format": FORMAT, "record": self.record, "values": values}).encode()
        np.savez_compressed(file, allow_pickle=False, json=np.frombuffer(text, np.uint8), **arrays)


def train_model(task: Task, kind: Kind = Kind.FAST) -> Model:
    classifier_class = kind.classifier  # Importing it is no part of the training time.
    start = time.perf_counter()
    classifier = classifier_class.train(task)
    data = json.dumps([(example.text, sorted(example.labels)) for example in task.examples]).encode()
    record = {
        "kind": kind.value,
        "form": task.form.value if kind == Kind.PAPER else None,
        "labels": list(task.labels),
        "seed": task.seed,
        "posts": len(task.examples),
        "positives": int(task.classes().sum()),
        "pool": len(task.pool) if task.pool else 0,
        "data_sha256": hashlib.sha256(data).hexdigest(),
        **{name: value for name, value in classifier.stored().items() if name in _SETTINGS_ON_RECORD},
        "mecab_dictionary": task.analyzer.name,
        "trained_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "seconds": round(time.perf_counter() - start, 3),
        "versions": {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
    }
    return Model(classifier, record, task.analyzer)


def load_model(
    file: str | PathLike[str] | IO[bytes],
    analyzer: Analyzer | None = None,
    open_encoder: Callable[[str], Extra] | None = None,
) -> Model:
    """Load a saved model. No code from the file is run, since it holds only numbers and JSON."""
    analyzer = analyzer or Analyzer()
    try:
        model = _read_model(file, analyzer, open_encoder)
        trained_with = model.record["mecab_dictionary"]
        # Arrays that do not fit together fail here, and not in the middle of a job.
        list(model.predict(["試験"]))
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE:
        raise InputError(gettext_noop("This is not a PSSA model, or the file is damaged.")) from None
    if trained_with != analyzer.name:
        raise InputError(
            gettext_noop(
                "This model was trained with the MeCab dictionary %(trained)s, and %(used)s is in use. "
                "Set PSSA_MECAB_DICTIONARY to match, or train it again."
            ),
            trained=trained_with,
            used=analyzer.name,
        )
    return model


def _read_model(
    file: str | PathLike[str] | IO[bytes], analyzer: Analyzer, open_encoder: Callable[[str], Extra] | None
) -> Model:
    with np.load(file, allow_pickle=False) as arrays:
        content = json.loads(arrays["json"].tobytes())
        if content["format"] > FORMAT:
            raise InputError(gettext_noop("This model was saved by a newer PSSA. Upgrade to use it."))
        stored = {**content["values"], **arrays, "open_encoder": open_encoder}
    record = content["record"]
    return Model(Kind(record["kind"]).classifier.restore(stored), record, analyzer)


def _chosen_labels(label_scores: dict[str, float]) -> list[str]:
    """Return the labels that reach the threshold, or else the best one. A score of zero never counts."""
    enough = min(THRESHOLD, max(label_scores.values(), default=0))
    return [name for name, score in label_scores.items() if score >= enough and score]
