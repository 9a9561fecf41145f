from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import IO, Any

from annotation_site.management.file_command import FileCommand, reading
from pssa_core.corpus import CORPUS_SIZE
from pssa_core.learning.model import load_model
from pssa_core.readers import read_rows
from pssa_core.table_labelling import label_table
from pssa_core.writers import json_lines


class Command(FileCommand):
    help = "Scores posts with a model. --out is JSONL, or keeps every column if it is .csv or .xlsx."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", type=Path)
        parser.add_argument("posts", type=Path)

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        with reading(options["model"]) as file:
            model = load_model(file, self.analyzer)
        with reading(options["posts"]) as file:
            rows = read_rows(file, options["posts"].name, self.columns)
            if (ending := options["out"].suffix.lower()) in (".csv", ".xlsx"):
                label_table(model, rows, out, ending)
                return
            while posts := [row.post for row in islice(rows, CORPUS_SIZE)]:
                predictions = zip(posts, model.predict(post.text for post in posts), strict=True)
                records = ({"id": post.id or post.place, **each._asdict()} for post, each in predictions)
                out.write(json_lines(records).encode())
