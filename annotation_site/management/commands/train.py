"""`pssa train` trains a model on a labelled file."""

from argparse import ArgumentParser
from collections.abc import Iterable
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
from pssa_core.corpus import Contexts
from pssa_core.documents import contexts_of
from pssa_core.learning.kinds import Form, Kind
from pssa_core.learning.metrics import Metrics
from pssa_core.learning.train_and_test import train_and_test
from pssa_core.learning.training import Task
from pssa_core.pool import Pool
from pssa_core.readers import Row, read_rows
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
        examples = examples_of(rows, in_context=kind.classifier.READS_CONTEXT)
        examples, sample = parted(examples, in_sample(rows))
        task = Task(
            examples=examples,
            labels=labels,
            seed=options["seed"],
            pool=self._read_pool(options["pool"], kind),
            analyzer=self.analyzer,
            carry=not options["no_carry"],
            encoder=cached_vectors(options["encoder"]) if kind == Kind.BERT else None,
            form=Form(options["form"]),
        )
        outcome = train_and_test(task, sample, kind, quick=True)
        outcome.model.save(out)

        if outcome.left_out:
            self.stdout.write(f"Left out for being nearly the same as an evaluation post: {outcome.left_out}")
        summary = "{kind}: {posts} posts, {positives} positive, {seconds:.2f} s"
        self.stdout.write(summary.format(**outcome.model.record))
        if outcome.evaluation:
            self.stdout.write(f"On the evaluation sample's {len(sample)} posts, with 95% intervals:")
            self._print_metrics(outcome.evaluation.metrics)

    def _read_pool(self, path: Path | None, kind: Kind) -> Pool | None:
        if path is None or not kind.classifier.READS_POOL:
            return None
        with reading(path) as file:
            rows: Iterable[Row] = read_rows(file, path.name, self.columns)
            contexts: Contexts = ()
            if kind.classifier.READS_CONTEXT:  # Only then are whole rows kept in memory.
                rows = list(rows)
                contexts = contexts_of(rows)
            texts = [normalize(row.post.text) for row in rows]
        return Pool.of(texts, analyzer=self.analyzer, contexts=contexts)

    def _print_metrics(self, metrics: Metrics) -> None:
        for name in ("accuracy", "precision", "recall", "f1"):
            estimate = getattr(metrics, name)
            figures = "{:.4f} ({:.4f} to {:.4f})".format(*estimate) if estimate else "none"
            self.stdout.write(f"{name:10}{figures}")
        self.stdout.write(", ".join(f"{name.upper()} {count}" for name, count in metrics.confusion.items()))
