"""`pssa experiment`, which runs the paper's experiments on a labelled file."""

from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils import translation

from annotation_site.management.file_command import (
    FileCommand,
    add_dictionary,
    add_encoder,
    add_target,
    cached_vectors,
    dictionary_at,
    examples_of,
    in_sample,
    parted,
    whole_number,
)
from annotation_site.queries.results.experiment_report import experiment_report
from pssa_core.experiments.study import SEEDS, Study


class Command(FileCommand):
    help = "Runs the paper's experiments on a labelled file, and writes one HTML report."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("labelled", type=Path)
        parser.add_argument(
            "--budget", type=whole_number(1), help="posts for each plan; 30%% of the pool if left out"
        )
        parser.add_argument("--seeds", type=whole_number(1), default=SEEDS, help="how many, from --seed on")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default="en")
        parser.add_argument("--bert", action="store_true", help="add the BERT plans and model")
        add_encoder(parser)
        add_target(parser)
        add_dictionary(parser)

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        rows, labels = self.labelled(options["labelled"], options["target"])
        blocks, sample = parted(rows, in_sample(rows))
        study = Study(
            examples=examples_of(blocks),
            domains=[row.post.domain for row in blocks],
            rare_labels=labels,
            dictionary=dictionary_at(options["dictionary"]),
            sample=examples_of(sample),
            budget=options["budget"],
            first_seed=options["seed"],
            seeds=options["seeds"],
            analyzer=self.analyzer,
            encoder=cached_vectors(options["encoder"]) if options["bert"] else None,
        )
        results = study.run(self._progress)
        for finding in results.findings():
            difference = "" if finding.difference is None else f"{finding.difference:+.3f}"
            self.stdout.write(f"{finding.verdict:9}{difference:7}{finding.claim}")
        with translation.override(options["language"]):
            out.write(experiment_report(options["labelled"].name, results).encode())

    def _progress(self, done: float) -> None:
        if self.stdout.isatty():
            self.stdout.write(f"{done:.0%}", ending="\r")
            self.stdout.flush()
