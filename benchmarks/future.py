"""The future-expression models, ten-fold by article."""

import argparse
import random
from pathlib import Path
from statistics import mean

import numpy as np

from pssa_core.documents import contexts_of
from pssa_core.learning.examples import Example, corpus_of, having
from pssa_core.learning.kinds import Kind
from pssa_core.learning.metrics import measure
from pssa_core.learning.model import train_model
from pssa_core.learning.training import Task
from pssa_core.readers.labelled import read_labelled
from pssa_core.text import normalize

FOLDS = 10
OTHER = "その他"
MODELS = [
    (Kind.FAST, False),
    *((kind, carry) for kind in (Kind.FUTURE_SVM, Kind.FUTURE) for carry in (False, True)),
]


def cross_validate(examples: list[Example], kind: Kind, carry: bool, seed: int) -> list[float]:
    labels = sorted({label for example in examples for label in example.labels} - {OTHER})
    articles = sorted({example.document for example in examples})
    fold_of = {
        article: at % FOLDS for at, article in enumerate(random.Random(seed).sample(articles, len(articles)))
    }
    truth = []
    called = []
    for fold in range(FOLDS):
        test = [example for example in examples if fold_of[example.document] == fold]
        task = Task(
            [example for example in examples if fold_of[example.document] != fold], labels, seed, carry=carry
        )
        truth.append(having(test, labels))
        called.append(train_model(task, kind).scores(corpus_of(test)) >= 0.5)
    metrics = measure(np.concatenate(truth), np.concatenate(called))
    return [each.value if each else 0 for each in (metrics.precision, metrics.recall, metrics.f1)]


def one_to_three(examples: list[Example], seed: int) -> list[Example]:
    """The sentences left out still serve as context."""
    future, others = ([each for each in examples if (OTHER in each.labels) == side] for side in (False, True))
    return future + random.Random(seed).sample(others, 3 * len(future))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with options.labelled.open("rb") as file:
        rows = list(read_labelled(file, options.labelled.name))
    contexts = contexts_of([row.source for row in rows])
    examples = [
        Example(normalize(row.post.text), row.labels, context=own)
        for row, own in zip(rows, contexts, strict=True)
    ]
    for share in ("natural", "1 : 3"):
        for kind, carry in MODELS:
            runs = [
                cross_validate(
                    examples if share == "natural" else one_to_three(examples, seed), kind, carry, seed
                )
                for seed in range(options.seeds)
            ]
            precision, recall, f1 = map(mean, zip(*runs, strict=True))
            print(
                f"{share}, {kind}, carry {carry}: "
                f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
