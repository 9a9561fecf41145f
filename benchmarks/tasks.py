"""The benchmark tasks, and their split into a pool and a test set."""

import argparse
import gzip
import json
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

Rows = list[dict[str, Any]]


class Task(NamedTuple):
    file: str
    target: str
    budget: int
    seeds: int

    def rows(self, folder: Path) -> Rows:
        content = (folder / self.file).read_bytes()
        return list(
            map(json.loads, (gzip.decompress(content) if self.file.endswith(".gz") else content).splitlines())
        )

    def is_rare(self, row: dict[str, Any]) -> bool:
        return not set(self.target.split(",")).isdisjoint(row["labels"])


TASKS = {
    "opinion": Task("knbc-opinion.jsonl", "感情・批評,要望", 900, 10),
    "request": Task("knbc-opinion.jsonl", "要望", 400, 10),
    "economy": Task("economy-100k.jsonl.gz", "悪い", 6664, 3),
}


def data_arguments(description: str | None, names: Sequence[str] = tuple(TASKS)) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of the files that docs/benchmarks.md names")
    parser.add_argument("--tasks", nargs="+", choices=names, default=names)
    return parser


def split(rows: Rows, seed: int) -> tuple[Rows, Rows]:
    """Return the pool, and a random quarter to test on."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    return shuffled[len(rows) // 4 :], shuffled[: len(rows) // 4]


def write(path: Path, rows: Rows) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def pssa(*arguments: object, out: Path) -> Path:
    command = [str(Path(sys.executable).with_name("pssa")), *map(str, arguments), "--out", str(out)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return out


def read(path: Path) -> Rows:
    return list(map(json.loads, path.read_bytes().splitlines()))


def f1(task: Task, test: Rows, predictions: Rows) -> float:
    pairs = [(task.is_rare(row), each["positive"]) for row, each in zip(test, predictions, strict=True)]
    return float(2 * sum(map(all, pairs)) / sum(map(sum, pairs)))
