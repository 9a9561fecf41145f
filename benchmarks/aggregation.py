"""The accuracy of `pssa aggregate` on each NAME-answers.csv that has a NAME-truth.csv."""

import argparse
import csv
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tasks import pssa

from pssa_core.crowd.aggregation import METHODS


def labels(path: Path) -> dict[str, str]:
    return {row["task"]: row["label"] for row in csv.DictReader(path.read_text("utf-8").splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for answers in sorted(parser.parse_args().folder.glob("*-answers.csv")):
        truth = labels(answers.with_name(answers.name.replace("answers", "truth")))
        for method in METHODS:
            with TemporaryDirectory() as work:
                found = labels(pssa("aggregate", answers, "--method", method, out=Path(work, "out.csv")))
            accuracy = mean(found.get(task) == label for task, label in truth.items())
            print(f"{answers.name}, {method}: {accuracy:.3f}")


if __name__ == "__main__":
    main()
