"""BERT against the dictionary that it imitates, as a classifier, and its speed."""

import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tasks import TASKS, data_arguments, f1, pssa, read, split, write

from pssa_core.bert import DEFAULT_ENCODER
from pssa_core.bert.stage import MOST_POSTS, imitate
from pssa_core.bert.vectors import Vectors
from pssa_core.plan import PAPER_STAGES
from pssa_core.pool import Pool
from pssa_core.readers.dictionary import read_dictionary
from pssa_core.text import normalize

SEEDS = 3


def comments(data: Path, count: int) -> list[str]:
    return [normalize(row["text"]) for row in split(TASKS["economy"].rows(data), 0)[0][:count]]


def filters(data: Path, encoder: str) -> None:
    """On as many posts as a filter ever learns from and is tested on."""
    with (data / "tohoku-wago.tsv").open("rb") as file:
        entries = read_dictionary(file)
        pool = Pool.of(comments(data, MOST_POSTS))
    for number, stage in enumerate(PAPER_STAGES, 1):
        start = time.perf_counter()
        report = imitate(pool, stage, entries, encoder, 0).report
        figures = ", ".join(
            f"{name} {each[0]:.3f}" for name, each in report["metrics"].items() if name != "confusion"
        )
        print(
            f"stage {number}: {figures}, weighted {report['weighted_f1']:.3f}; "
            f"{time.perf_counter() - start:.0f} s",
            flush=True,
        )


def classifier(data: Path, encoder: str) -> None:
    """Trained on the whole pool."""
    for name, task in ((name, TASKS[name]) for name in ("opinion", "request")):
        for kind in ("fast", "bert"):
            scores = []
            for seed in range(SEEDS):
                with TemporaryDirectory() as folder:
                    work = Path(folder)
                    (pool, test) = split(task.rows(data), seed)
                    options = ("--model", kind, "--encoder", encoder, "--target", task.target)
                    model = pssa("train", write(work / "pool.jsonl", pool), *options, out=work / "model")
                    predictions = pssa(
                        "predict", model, write(work / "test.jsonl", test), out=work / "out.jsonl"
                    )
                    scores.append(f1(task, test, read(predictions)))
            print(f"{name}, {kind}: F1 {mean(scores):.3f}", flush=True)


def speed(data: Path, encoder: str) -> None:
    """Needs sentence-transformers. Both use torch's number of threads."""
    from sentence_transformers import SentenceTransformer

    texts = comments(data, 1100)
    plain = SentenceTransformer(encoder, device="cpu")
    for name, encode in (("sentence-transformers", plain.encode), ("PSSA", Vectors(encoder).vectors)):
        encode(texts[:100])
        start = time.perf_counter()
        encode(texts[100:])
        print(f"{name}: {1000 / (time.perf_counter() - start):.0f} posts a second")


def main() -> None:
    parts = {part.__name__: part for part in (filters, classifier, speed)}
    parser = data_arguments(__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    options = parser.parse_args()
    parts[options.part](options.data, options.encoder)


if __name__ == "__main__":
    main()
