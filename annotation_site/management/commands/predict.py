"""`pssa predict` scores a file of posts with a saved model."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from annotation_site.management.file_command import FileCommand, cached_vectors, reading
from pssa_core.learning.model import Model, load_model
from pssa_core.readers import Row, read_rows
from pssa_core.table_labelling import batch_size, label_table, predict_rows
from pssa_core.writers import json_lines


class Command(FileCommand):
    help = "Scores posts with a model. --out is JSONL, or keeps every column if it is .csv or .xlsx."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path)
        parser.add_argument("posts", type=Path)
        parser.add_argument(
            "--encoder", metavar="NAME", help="where a `bert` model's encoder is, if it has moved"
        )

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        with reading(options["model"]) as file:
            model = load_model(file, self.analyzer, lambda name: cached_vectors(options["encoder"] or name))
        with reading(options["posts"]) as file:
            rows = read_rows(file, options["posts"].name, self.columns)
            ending = options["out"].suffix.lower()
            if ending in (".csv", ".xlsx"):
                label_table(model, rows, out, ending, known={})
            else:
                _write_predictions(model, rows, out)


def _write_predictions(model: Model, rows: Iterator[Row], out: IO[bytes]) -> None:
    while batch := list(islice(rows, batch_size(model))):
        records = (
            {"id": row.post.id or row.post.place, **prediction._asdict()}
            for row, prediction in zip(batch, predict_rows(model, batch), strict=True)
        )
        out.write(json_lines(records).encode())
