"""How often the dashboard's 95% interval covers the pool's true share, at the default sample size."""

import numpy as np
from tasks import TASKS, data_arguments

from pssa_core.estimation import evaluation_size, share

RUNS = 200


def main() -> None:
    options = data_arguments(__doc__).parse_args()
    for name in options.tasks:
        task = TASKS[name]
        rare = np.array(list(map(task.is_rare, task.rows(options.data))))
        size = evaluation_size(task.budget)
        samples = (np.random.default_rng(seed).choice(rare, size, replace=False) for seed in range(RUNS))
        covered = sum(
            low <= rare.mean() <= high for _, low, high in (share(each, np.ones(size)) for each in samples)
        )
        print(f"{name}: {covered} of {RUNS} samples of {size}")


if __name__ == "__main__":
    main()
