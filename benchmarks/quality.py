"""The ratio that each plan draws, and the F1 of a model trained on it, through the `pssa` commands."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tasks import TASKS, Task, data_arguments, f1, pssa, read, split, write

MODEL_OF_PLAN = {
    "random": "fast",
    "paper": "paper",
    "adaptive": "fast",
    "bert": "paper",
    "adaptive-bert": "bert",
}


def measure(task: Task, plans: list[str], data: Path, work: Path) -> dict[str, list[float]]:
    rows = task.rows(data)
    figures = defaultdict(list)
    for seed in range(task.seeds):
        pool, test = split(rows, seed)
        pool_file = write(work / "pool.jsonl", pool)
        test_file = write(work / "test.jsonl", test)
        common = ("--target", task.target, "--seed", seed)
        for plan, kind in ((plan, MODEL_OF_PLAN[plan]) for plan in plans):
            choices = ("--plan", plan, "--budget", task.budget, "--dictionary", data / "tohoku-wago.tsv")
            drawn = pssa("simulate", pool_file, "--all-stages", *choices, *common, out=work / "drawn.jsonl")
            model = pssa("train", drawn, "--model", kind, "--pool", pool_file, *common, out=work / "model")
            predictions = read(pssa("predict", model, test_file, out=work / "predictions.jsonl"))
            figures[f"ratio, {plan}"].append(mean(map(task.is_rare, read(drawn))))
            figures[f"F1, {plan} plan and {kind} model"].append(f1(task, test, predictions))
    return figures


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument("--plans", nargs="+", choices=MODEL_OF_PLAN, default=list(MODEL_OF_PLAN)[:3])
    parser.add_argument("--seeds", type=int, help="each task's own number if left out")
    options = parser.parse_args()
    for name in options.tasks:
        task = TASKS[name]._replace(seeds=options.seeds or TASKS[name].seeds)
        with TemporaryDirectory() as work:
            for figure, values in sorted(measure(task, options.plans, options.data, Path(work)).items()):
                spread = f"{min(values):.3f} to {max(values):.3f}; first three {mean(values[:3]):.3f}"
                print(f"{name}: {figure}: {mean(values):.3f} ({spread})", flush=True)


if __name__ == "__main__":
    main()
