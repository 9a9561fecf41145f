"""The ratio that each plan draws, and the F1 of a model trained on it, through the `pssa` commands."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from tasks import TASKS, Task, data_arguments, f1, pssa, read, split, write

MODEL_OF_PLAN = {"random": "fast", "paper": "paper", "adaptive": "fast"}


def measure(task: Task, data: Path, work: Path) -> dict[str, list[float]]:
    rows, figures = task.rows(data), defaultdict(list)
    for seed in range(task.seeds):
        pool, test = split(rows, seed)
        pool_file, test_file = write(work / "pool.jsonl", pool), write(work / "test.jsonl", test)
        common = ("--target", task.target, "--seed", seed)
        for plan, kind in MODEL_OF_PLAN.items():
            choices = ("--plan", plan, "--budget", task.budget, "--dictionary", data / "tohoku-wago.tsv")
            drawn = pssa("simulate", pool_file, "--all-stages", *choices, *common, out=work / "drawn.jsonl")
            model = pssa("train", drawn, "--model", kind, "--pool", pool_file, *common, out=work / "model")
            predictions = read(pssa("predict", model, test_file, out=work / "predictions.jsonl"))
            figures[f"ratio, {plan}"].append(mean(map(task.is_rare, read(drawn))))
            figures[f"F1, {plan} plan and {kind} model"].append(f1(task, test, predictions))
    return figures


def main() -> None:
    options = data_arguments(__doc__).parse_args()
    for name in options.tasks:
        with TemporaryDirectory() as work:
            for figure, values in sorted(measure(TASKS[name], options.data, Path(work)).items()):
                spread = f"{min(values):.3f} to {max(values):.3f}; first three {mean(values[:3]):.3f}"
                print(f"{name}: {figure}: {mean(values):.3f} ({spread})", flush=True)


if __name__ == "__main__":
    main()
