from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import IO, Any

from annotation_site.management.file_command import (
    FileCommand,
    add_target,
    apart_from_sample,
    examples_of,
    reading,
)
from pssa_core.learning.evaluation import evaluate
from pssa_core.learning.forms import Form, Kind
from pssa_core.learning.metrics import Metrics
from pssa_core.learning.model import train_model
from pssa_core.learning.training import Task
from pssa_core.pool import Pool
from pssa_core.readers import read_posts
from pssa_core.text import normalize


class Command(FileCommand):
    help = "Trains a model on a labelled file. Rows of an evaluation sample test it, and do not train it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("labelled", type=Path)
        parser.add_argument("--model", choices=list(map(str, Kind)), default=Kind.FAST)
        parser.add_argument(
            "--form", choices=list(map(str, Form)), default=Form.COST_SENSITIVE, help="of `paper`"
        )
        parser.add_argument("--pool", type=Path, metavar="POSTS", help="unlabelled posts, for `fast` to suit")
        add_target(parser)

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        rows, labels = self.labelled(options["labelled"], options["target"])
        examples, sample = map(examples_of, apart_from_sample(rows))
        kind, unseen = Kind(options["model"]), {example.text for example in sample}
        pool = self._pool(options["pool"]) if options["pool"] and kind != Kind.PAPER else None
        examples = [example for example in examples if example.text not in unseen]
        task = Task(examples, labels, options["seed"], pool, unseen, self.analyzer)
        train = partial(train_model, kind=kind, form=Form(options["form"]))
        model = train(task)
        model.save(out)
        self.stdout.write(
            "{kind}: {posts} posts, {positives} positive, {seconds:.2f} s".format(**model.record)
        )
        if sample and (evaluation := evaluate(model, task, sample, train, learning_curve=False)):
            self.stdout.write(f"On the evaluation sample's {len(sample)} posts, with 95% intervals:")
            self._print(evaluation.metrics)

    def _pool(self, path: Path) -> Pool:
        with reading(path) as file:
            texts = [post.text for post in read_posts(file, path.name, self.columns)]
        return Pool.of(list(map(normalize, texts)), analyzer=self.analyzer)

    def _print(self, metrics: Metrics) -> None:
        for name in ("accuracy", "precision", "recall", "f1"):
            estimate = getattr(metrics, name)
            self.stdout.write(
                f"{name:10}" + ("{:.4f} ({:.4f} to {:.4f})".format(*estimate) if estimate else "none")
            )
        self.stdout.write(", ".join(f"{name.upper()} {count}" for name, count in metrics.confusion.items()))
