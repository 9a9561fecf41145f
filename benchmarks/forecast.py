"""How the dashboard's forecast compares with the way in which simulated projects end."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from tasks import Task, data_arguments

from pssa_core.estimation import Share, evaluation_size, share
from pssa_core.forecast import Forecast, Standing, forecast
from pssa_core.plan import paper_sizes
from pssa_core.plans.registry import PLANS
from pssa_core.pool import Pool
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.sampling import Stratum
from pssa_core.simulation import Simulation
from pssa_core.text import normalize

# Each task has its budgets and its targets. The forecast's constants were set on other ones, and other seeds.
SETTINGS = {
    "opinion": (Task("knbc-opinion.jsonl", "感情・批評,要望", 0, 4), [600, 1500, 2500], [0.5, 0.55]),
    "feeling": (Task("knbc-opinion.jsonl", "感情・批評", 0, 4), [500, 1200], [0.4, 0.5]),
    "request": (Task("knbc-opinion.jsonl", "要望", 0, 4), [300, 600], [0.3, 0.5]),
    "economy": (Task("economy-100k.jsonl.gz", "悪い", 0, 1), [2000, 6664], [0.15, 0.25]),
}
FIRST_SEED = 200
MOMENTS = (0.1, 0.25, 0.5, 0.75)  # shares of the budget


class Outcome(NamedTuple):
    forecast: Forecast
    ratio: float
    reached: bool


def outcomes(run: Simulation, plan: str, sample: list[bool]) -> Iterator[Outcome]:
    blocks = list(run.blocks(plan))
    sizes = paper_sizes(run.budget) if plan == "paper" else list(map(len, blocks))
    ratio = Share.total(map(run.share, blocks)).ratio or 0
    for moment in MOMENTS:
        labelled = int(moment * run.budget)
        current, end = next(each for each in enumerate(accumulate(sizes)) if each[1] >= labelled)
        if current >= len(blocks):
            return
        seen = [*blocks[:current], blocks[current][: sizes[current] - (end - labelled)]]
        known = sample[: int(3 * moment * len(sample))]  # It is mixed into the first third of the work.
        prevalence = share(known, np.ones(len(known)))
        standing = Standing(
            blocks=list(map(run.share, seen)),
            hits=[run.share([pick for pick in block if pick.stratum == Stratum.HIT]) for block in seen],
            open_posts=end - labelled,
            sizes_to_come=sizes[current + 1 :],
            pool=len(run.pool),
            prevalence=(prevalence.low, prevalence.high),
            target=run.target,
            adaptive=PLANS[plan].steers,
        )
        if expected := forecast(standing):
            yield Outcome(expected, ratio, ratio >= run.target)


def projects(name: str, data: Path) -> Iterator[tuple[Simulation, list[bool]]]:
    task, budgets, targets = SETTINGS[name]
    rows = [{**row, "text": normalize(row["text"])} for row in task.rows(data)]
    for budget, seed in product(budgets, range(FIRST_SEED, FIRST_SEED + task.seeds)):
        shuffled = [rows[at] for at in np.random.default_rng(seed).permutation(len(rows))]
        sample = shuffled[: evaluation_size(budget)]
        rest = shuffled[evaluation_size(budget) :]
        pool = Pool.of([row["text"] for row in rest], [row["domain"] for row in rest])
        labels = [row["labels"] for row in rest]
        for target in targets:
            run = Simulation(pool, labels, task.target.split(","), builtin_dictionary(), budget, seed, target)
            yield run, list(map(task.is_rare, sample))


def main() -> None:
    options = data_arguments(__doc__, list(SETTINGS)).parse_args()
    by_plan: dict[str, list[Outcome]] = defaultdict(list)
    for name in options.tasks:
        for (run, sample), plan in product(projects(name, options.data), ("adaptive", "paper")):
            by_plan[plan] += list(outcomes(run, plan, sample))
    for plan, own in by_plan.items():
        inside = mean(each.forecast.ratio.low <= each.ratio <= each.forecast.ratio.high for each in own)
        error = mean(each.forecast.ratio.value - each.ratio for each in own)
        width = mean(each.forecast.ratio.high - each.forecast.ratio.low for each in own)
        print(f"{plan}: {len(own)} forecasts, {inside:.1%} held; mean error {error:+.3f}, width {width:.3f}")
        for verdict in ("likely", "possible", "unlikely"):
            reached = [each.reached for each in own if each.forecast.reachable == verdict]
            print(f"  {verdict}: reached in {sum(reached)} of {len(reached)}")


if __name__ == "__main__":
    main()
