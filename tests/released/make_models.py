"""Train a model of each kind with commit 8bee6f9, and record how that commit scores some posts.

In a checkout of that commit, installed with the extra `bert`, run `python PATH/TO/make_models.py`.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

KINDS = ["fast", "paper", "bert", "future", "future-svm"]
MODELS = Path(__file__).resolve().parent / "fixtures/models"
DEMO = Path("annotation_site/demo/posts.jsonl")
TRAINING_POSTS = 40
SCORED_POSTS = 12
POSTS_IN_A_DOCUMENT = 4


def pssa(*arguments):
    subprocess.run([sys.executable, "manage.py", *arguments], check=True)


def write_as_sentences(path, lines):
    """Give each post a place in a document, which the future models read."""
    with path.open("w", encoding="utf-8") as file:
        for number, line in enumerate(lines):
            document, position = divmod(number, POSTS_IN_A_DOCUMENT)
            place = {"document": str(document), "position": position, "title": "来週の予定"}
            print(json.dumps(json.loads(line) | place, ensure_ascii=False), file=file)


def main(folder):
    lines = DEMO.read_bytes().splitlines()
    labelled = folder / "labelled.jsonl"
    posts = MODELS / "posts.jsonl"
    MODELS.mkdir(parents=True, exist_ok=True)
    write_as_sentences(labelled, lines[:TRAINING_POSTS])
    write_as_sentences(posts, lines[-SCORED_POSTS:])
    for kind in KINDS:
        model = MODELS / f"{kind}.npz"
        pssa("train", labelled, "--model", kind, "--target", "感情・批評,要望", "--out", model)
        pssa("predict", model, posts, "--out", MODELS / f"{kind}.jsonl")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
