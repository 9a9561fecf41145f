from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

from annotation_site.management.file_command import FileCommand, reading
from pssa_core.crowd.aggregation import METHODS, aggregate
from pssa_core.readers.answers import read_answers
from pssa_core.writers import csv_lines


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
        rows = [
            ("task", "label", "confidence"),
            *((task, label, round(sure, 4)) for task, (label, sure) in results.items()),
        ]
        out.write(csv_lines([row[: 2 + options["confidence"]] for row in rows]).encode())
