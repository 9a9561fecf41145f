"""The base class and the options of the commands that work on files, with no database."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, TypeVar

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils import translation

from pssa_core.bert.vectors import FileStore, Vectors
from pssa_core.documents import contexts_of
from pssa_core.errors import InputError
from pssa_core.learning.examples import Example
from pssa_core.morphology import Analyzer
from pssa_core.readers import Columns
from pssa_core.readers.dictionary import builtin_dictionary, read_dictionary
from pssa_core.readers.labelled import LabelledPost, known_labels, read_labelled, split_labels
from pssa_core.sampling import Stratum
from pssa_core.text import normalize

_Each = TypeVar("_Each")
_LARGEST_NUMBER = 2**31 - 1


def whole_number(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= _LARGEST_NUMBER:
            raise ArgumentTypeError(f"must be from {least} to {_LARGEST_NUMBER}")
        return int(text)

    return number


class FileCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--text-column", default="", metavar="NAME", help="if it has an unusual name")
        parser.add_argument("--out", type=Path, required=True)
        return parser

    def handle(self, *args: Any, **options: Any) -> None:
        self.columns = Columns(options["text_column"])
        self.analyzer = Analyzer(settings.MECAB_DICTIONARY)
        try:
            with translation.override("en"), _replacing(options) as out:
                self.run(out, options)
        except InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error.filename or options['out']}: {error.strerror}") from error

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        raise NotImplementedError

    def labelled(self, path: Path, target: str) -> tuple[list[LabelledPost], list[str]]:
        """Return the file's rows, and the labels of the rare class."""
        with reading(path) as file:
            rows = list(read_labelled(file, path.name, self.columns))
            if not rows:
                raise CommandError(f"{path}: The file has no posts.")
            present = {label for row in rows for label in row.labels}
            labels = known_labels(split_labels(target), present)
        for label in set(labels) - present:
            self.stderr.write(f"No row has the label “{label}”.")
        return rows, labels


def add_target(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target", required=True, metavar="LABELS", help="the rare class's labels, with commas"
    )
    parser.add_argument("--seed", type=whole_number(0), default=0)


def add_dictionary(parser: ArgumentParser) -> None:
    parser.add_argument("--dictionary", type=Path, metavar="FILE", help="the built-in one if left out")


def dictionary_at(path: Path | None) -> list[str]:
    if path is None:
        return builtin_dictionary()
    with reading(path) as file:
        return read_dictionary(file)


def add_encoder(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoder", default=settings.ENCODER, metavar="NAME", help="a hub name or a folder, for BERT"
    )


def cached_vectors(encoder: str) -> Vectors:
    return Vectors(encoder, FileStore(encoder, settings.CACHE_DIR), settings.CACHE_DIR)


def examples_of(rows: Sequence[LabelledPost], *, in_context: bool = False) -> list[Example]:
    contexts = contexts_of([row.source for row in rows]) if in_context else [None] * len(rows)
    return [
        Example(normalize(row.post.text), row.labels, row.block, row.probability, context)
        for row, context in zip(rows, contexts, strict=True)
    ]


def in_sample(rows: Sequence[LabelledPost]) -> list[bool]:
    """Return which rows are of the evaluation sample. A file that is all sample is simply random data."""
    marks = [row.stratum == Stratum.EVALUATION for row in rows]
    return [False] * len(rows) if all(marks) else marks


def parted(values: Sequence[_Each], marks: Sequence[bool]) -> tuple[list[_Each], list[_Each]]:
    """Return the values that are not marked, and those that are."""
    unmarked = [not mark for mark in marks]
    return list(compress(values, unmarked)), list(compress(values, marks))


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") as file:
            yield file
    except InputError as error:
        raise CommandError(f"{path}: {error}") from error


@contextmanager
def _replacing(options: dict[str, Any]) -> Iterator[IO[bytes]]:
    """Open the output under another name first, so that a run that fails leaves the old file as it was."""
    out = options["out"]
    inputs = [value for name, value in options.items() if isinstance(value, Path) and name != "out"]
    if out.exists() and any(path.exists() and path.samefile(out) for path in inputs):
        raise CommandError(f"{out} is also an input. Choose another name for --out.")
    if out.exists() and not out.is_file():  # such as /dev/stdout
        with out.open("wb") as file:
            yield file
        return
    out = Path(os.path.realpath(out))
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as folder:
        draft = Path(folder, out.name)
        with draft.open("wb") as file:
            yield file
        draft.replace(out)
