"""The time that each model takes to train on 6,000 posts, and to score 20,000."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tasks import TASKS, data_arguments, pssa, split, write

from pssa_core.learning.model import load_model


def main() -> None:
    task = TASKS["economy"]
    pool, test = split(task.rows(data_arguments(__doc__).parse_args().data), 0)
    with TemporaryDirectory() as folder:
        work = Path(folder)
        labelled = write(work / "labelled.jsonl", pool[:6000])
        posts = write(work / "posts.jsonl", test[:20_000])
        for kind in ("fast", "paper") * 3:
            start = time.perf_counter()
            model = pssa("train", labelled, "--model", kind, "--target", task.target, out=work / "model")
            trained = time.perf_counter()
            pssa("predict", model, posts, out=work / "predictions.jsonl")
            print(
                f"{kind}: training {load_model(model).record['seconds']:.2f} s, "
                f"`pssa train` {trained - start:.1f} s, "
                f"`pssa predict` {time.perf_counter() - trained:.1f} s"
            )


if __name__ == "__main__":
    main()
