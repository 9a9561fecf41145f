"""What a domain column costs the adaptive plan: its finds with one, over its finds without."""

from itertools import chain
from statistics import mean

import numpy as np
from numpy.typing import NDArray
from tasks import TASKS, data_arguments

from pssa_core.pool import Pool
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.simulation import Simulation
from pssa_core.text import normalize

LARGE = 5
SMALL = 195
BUDGETS = {"opinion": 900, "request": 400, "economy": 2000}


def layouts(own: list[str], rare: NDArray[np.bool_], seed: int) -> dict[str, list[str]]:
    """In the uneven ones, five of 200 domains hold about 80% of the posts."""
    generator = np.random.default_rng(seed)
    large = generator.integers(LARGE, size=len(own))
    small = LARGE + generator.integers(SMALL, size=len(own))
    is_large = generator.random(len(own)) < 0.8
    columns = {
        "none": np.zeros(len(own), int),
        "the file's own": np.array(own),
        "200 uneven": np.where(is_large, large, small),
        "200 uneven, no rare post in the small ones": np.where(is_large | rare, large, small),
        "one for each post": np.arange(len(own)),
    }
    return {name: column.astype(str).tolist() for name, column in columns.items()}


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    for name in options.tasks:
        task = TASKS[name]
        finds = dict[str, list[int]]()
        rows = task.rows(options.data)
        rare = np.array(list(map(task.is_rare, rows)))
        labels = [row["labels"] for row in rows]
        plain = Pool.of([normalize(row["text"]) for row in rows])
        for seed in range(options.seeds):
            for layout, domains in layouts([row["domain"] for row in rows], rare, seed).items():
                pool = Pool(plain.corpora, domains, plain.texts_at, plain.analyzer)
                run = Simulation(
                    pool, labels, task.target.split(","), builtin_dictionary(), BUDGETS[name], seed
                )
                picks = list(chain(*run.blocks("adaptive")))
                finds.setdefault(layout, []).append(run.share(picks).positives)
        for layout, counts in finds.items():
            print(
                f"{name}: {layout}: {mean(counts):.1f} finds, {sum(counts) / sum(finds['none']):.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
