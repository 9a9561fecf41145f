"""`pssa aggregate` turns several workers' answers into one label for each task."""

from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

from annotation_site.management.file_command import FileCommand, reading
from pssa_core.crowd.aggregation import METHODS, aggregate
from pssa_core.readers.answers import read_answers
from pssa_core.writers import csv_lines

_CONFIDENCE_DIGITS = 4


class Command(FileCommand):
    help = "Turns rows of task,worker,label into task,label. With --confidence, each row has that too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("answers", type=Path)
        parser.add_argument("--method", choices=METHODS, default=METHODS[0])
        parser.add_argument("--confidence", action="store_true")

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        with reading(options["answers"]) as file:
            results = aggregate(read_answers(file, options["answers"].name), options["method"])
        if not results:
            raise CommandError(f"{options['answers']}: The file has no answers.")
        rows: list[tuple[object, ...]] = [("task", "label", "confidence")]
        for task, (label, confidence) in results.items():
            rows.append((task, label, round(confidence, _CONFIDENCE_DIGITS)))
        if not options["confidence"]:
            rows = [row[:-1] for row in rows]
        out.write(csv_lines(rows).encode())
