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
from importlib import import_module
from importlib.metadata import version
from itertools import islice
from os import PathLike
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pssa_core.corpus import CORPUS_SIZE, Context, Corpus
from pssa_core.errors import InputError, gettext_noop
from pssa_core.learning.forms import Form, Kind
from pssa_core.learning.training import Classifier, Extra, Task
from pssa_core.morphology import Analyzer
from pssa_core.text import normalize

FORMAT = 1
_LIBRARIES = ("pssa", "scikit-learn", "numpy", "mecab-python3", "ipadic", "neologdn")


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
        return Kind(self.record["kind"]).reads_context

    def predict(self, texts: Iterable[str], contexts: Iterable[Context | None] = ()) -> Iterator[Prediction]:
        """For texts as people wrote them. Only the future models look at `contexts`."""
        return self.predict_normalized(map(normalize, texts), contexts)

    def predict_normalized(
        self, texts: Iterable[str], contexts: Iterable[Context | None]
    ) -> Iterator[Prediction]:
        normalized, around = iter(texts), iter(contexts)
        while corpus := Corpus(
            islice(normalized, CORPUS_SIZE), self.analyzer, list(islice(around, CORPUS_SIZE))
        ):
            yield from map(self.prediction, self.score_table(corpus).tolist())

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """For normalised texts, as a prefilter."""
        return self.score_table(Corpus.of(texts, self.analyzer))[:, 0]

    def score_table(self, corpus: Corpus) -> NDArray[np.float64]:
        return np.where([[bool(text)] for text in corpus], self.classifier.score_table(corpus), 0.0)

    def prediction(self, row: Sequence[float]) -> Prediction:
        score, *own = row
        names = self.record["labels"]
        scores = dict(zip(names, own or ([score] if len(names) == 1 else []), strict=False))
        enough = min(0.5, max(scores.values(), default=0))
        labels = [name for name, value in scores.items() if value >= enough and value] if score >= 0.5 else []
        return Prediction(score, score >= 0.5, labels, scores)

    def save(self, file: IO[bytes]) -> None:
        """A zip of NumPy arrays, one of which holds JSON."""
        stored = self.classifier.stored()
        arrays = {name: value for name, value in stored.items() if isinstance(value, np.ndarray)}
        values = {name: value for name, value in stored.items() if name not in arrays}
        text = json.dumps({"format": FORMAT, "record": self.record, "values": values}).encode()
        np.savez_compressed(file, allow_pickle=False, json=np.frombuffer(text, np.uint8), **arrays)


def train_model(task: Task, kind: Kind = Kind.FAST, form: Form = Form.COST_SENSITIVE) -> Model:
    trainer = _classifier(kind)
    start = time.perf_counter()
    classifier = trainer.train(task, form) if kind == Kind.PAPER else trainer.train(task)
    data = json.dumps([(example.text, sorted(example.labels)) for example in task.examples]).encode()
    record = {
        "kind": kind.value,
        "form": form.value if kind == Kind.PAPER else None,
        "labels": list(task.labels),
        "seed": task.seed,
        "posts": len(task.examples),
        "positives": int(task.classes().sum()),
        "pool": len(task.pool) if task.pool else 0,
        "data_sha256": hashlib.sha256(data).hexdigest(),
        **{name: value for name, value in classifier.stored().items() if name in ("encoder", "carry")},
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
    """Runs no code from the file: it holds only numbers and JSON."""
    analyzer = analyzer or Analyzer()
    try:
        with np.load(file, allow_pickle=False) as arrays:
            content = json.loads(arrays["json"].tobytes())
            if content["format"] > FORMAT:
                raise InputError(gettext_noop("This model was saved by a newer PSSA. Upgrade to use it."))
            record = content["record"]
            classifier = _classifier(Kind(record["kind"])).restore(
                {**content["values"], **arrays, "open_encoder": open_encoder}
            )
        model = Model(classifier, record, analyzer)
        trained_with = record["mecab_dictionary"]
        list(
            model.predict(["試験"])
        )  # Arrays that do not fit together fail here, and not in the middle of a job.
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error):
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


def _classifier(kind: Kind) -> Any:
    """Imported when needed, so that no model waits for another's libraries."""
    module = import_module(f"pssa_core.learning.{kind.partition('-')[0]}")
    return getattr(module, f"{kind.title().replace('-', '')}Classifier")
