from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import IO, Any

from annotation_site.management.file_command import (
    FileCommand,
    add_encoder,
    add_target,
    cached_vectors,
    examples_of,
    in_sample,
    parted,
    reading,
)
from pssa_core.documents import contexts_of
from pssa_core.learning.evaluation import evaluate
from pssa_core.learning.forms import Form, Kind
from pssa_core.learning.metrics import Metrics
from pssa_core.learning.model import train_model
from pssa_core.learning.training import Task
from pssa_core.pool import Pool
from pssa_core.readers import read_rows
from pssa_core.text import normalize


class Command(FileCommand):
    help = "Trains a model on a labelled file. Rows of an evaluation sample test it, and do not train it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("labelled", type=Path)
        parser.add_argument("--model", choices=list(map(str, Kind)), default=Kind.FAST)
        parser.add_argument(
            "--form", choices=list(map(str, Form)), default=Form.COST_SENSITIVE, help="of `paper`"
        )
        parser.add_argument(
            "--pool", type=Path, metavar="POSTS", help="unlabelled posts, for the threshold to suit"
        )
        parser.add_argument(
            "--no-carry", action="store_true", help="`future`: time expressions stay in their sentence"
        )
        add_target(parser)
        add_encoder(parser)

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        rows, labels = self.labelled(options["labelled"], options["target"])
        kind = Kind(options["model"])
        examples, sample = parted(examples_of(rows, in_context=kind.reads_context), in_sample(rows))
        unseen = {example.text for example in sample}
        pool = (
            self._pool(options["pool"], kind)
            if options["pool"] and kind not in (Kind.PAPER, Kind.FUTURE_SVM)
            else None
        )
        encoder = cached_vectors(options["encoder"]) if kind == Kind.BERT else None
        task = Task(
            examples, labels, options["seed"], pool, unseen, self.analyzer, not options["no_carry"], encoder
        ).for_a_fair_test()
        if twins := len(examples) - len(task.examples):
            self.stdout.write(f"Left out for being nearly the same as an evaluation post: {twins}")
        train = partial(train_model, kind=kind, form=Form(options["form"]))
        model = train(task)
        model.save(out)
        self.stdout.write(
            "{kind}: {posts} posts, {positives} positive, {seconds:.2f} s".format(**model.record)
        )
        if sample and (evaluation := evaluate(model, task, sample, train, learning_curve=False)):
            self.stdout.write(f"On the evaluation sample's {len(sample)} posts, with 95% intervals:")
            self._print(evaluation.metrics)

    def _pool(self, path: Path, kind: Kind) -> Pool:
        with reading(path) as file:
            rows = read_rows(file, path.name, self.columns)
            if not kind.reads_context:
                return Pool.of([normalize(row.post.text) for row in rows], analyzer=self.analyzer)
            whole = list(rows)
        return Pool.of([normalize(row.post.text) for row in whole], None, self.analyzer, contexts_of(whole))

    def _print(self, metrics: Metrics) -> None:
        for name in ("accuracy", "precision", "recall", "f1"):
            estimate = getattr(metrics, name)
            self.stdout.write(
                f"{name:10}" + ("{:.4f} ({:.4f} to {:.4f})".format(*estimate) if estimate else "none")
            )
        self.stdout.write(", ".join(f"{name.upper()} {count}" for name, count in metrics.confusion.items()))
