"""35 simulated annotators, 7 of them careless, on a fresh opinion project of a running site."""

import random
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from site_client import Client, Project, site_arguments
from tasks import read, write

CHOICES = [["感情・批評"], ["要望"], ["感情・批評", "要望"], ["その他"]]
PREFETCH = 20
ANSWERS_A_REQUEST = 3
HABITS = ["random"] * 4 + ["always その他"] * 3 + ["careful"] * 28


@dataclass
class Worker:
    client: Client
    habit: str
    chance: random.Random
    items: list[dict[str, Any]] = field(default_factory=list)
    finished: bool = False

    def choose(self, item: dict[str, Any], truth: list[str]) -> list[str]:
        """The careless take care in the practice, and at a human speed, so only check items can find them."""
        if self.habit == "careful" or item.get("practice"):
            return (
                truth
                if self.chance.random() < 0.9
                else self.chance.choice([each for each in CHOICES if each != truth])
            )
        return self.chance.choice(CHOICES) if self.habit == "random" else CHOICES[-1]

    def visit(self, truths: dict[str, list[str]]) -> dict[str, Any]:
        answers = [
            {"item": item["item"], "labels": self.choose(item, truths[item["text"]]), "seconds": 4}
            for item in self.items[:ANSWERS_A_REQUEST]
        ]
        reply: dict[str, Any] = self.client.post("work/", answers=answers, want=PREFETCH)
        self.items = reply["items"]
        self.finished = reply["state"] == "finished"
        return reply


def run(project: Project, truths: dict[str, list[str]], seed: int, discard: bool) -> dict[str, float]:
    truths = truths | {check["text"]: check["labels"] for check in project.get("checks/")}
    invited = [project.post("annotators/", name=habit) for habit in HABITS]
    chance = random.Random(seed)
    workers = {
        each["id"]: Worker(Client(project.base, each["token"]), each["name"], chance) for each in invited
    }
    paused: set[int] = set()
    project.post("start/")
    while not all(worker.finished for worker in workers.values()):
        for number in chance.sample(list(workers), len(workers)):
            if number not in paused and workers[number].visit(truths).get("suspension"):
                paused.add(number)
                if discard:
                    project.call("POST", f"annotators/{number}/discard/")
        if not any(worker.items for worker in workers.values()):
            time.sleep(0.2)
    caught = [each for each in project.get("annotators/") if each["suspension"]]
    labels = project.export("labels")
    answers = project.export("answers")
    return {
        "careless paused within 60 answers": sum(
            each["name"] != "careful" and each["answer_count"] <= 60 for each in caught
        ),
        "careful paused": sum(each["name"] == "careful" for each in caught),
        "labels exactly right": mean(row["labels"] == truths[row["text"]] for row in labels),
        "opinion or not right": mean(row["rare"] == (truths[row["text"]] != CHOICES[-1]) for row in labels),
        "counted answers an item": sum(row["counted"] for row in answers) / len(labels),
    }


def main() -> None:
    parser = site_arguments(__doc__)
    parser.add_argument("labelled", type=Path, help="JSONL with the opinion labels")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--keep", action="store_true", help="the manager discards nobody's answers")
    options = parser.parse_args()
    truths = {row["text"]: sorted(row["labels"]) for row in read(options.labelled)}
    results = []
    with TemporaryDirectory() as folder:
        posts = write(Path(folder, "posts.jsonl"), [{"text": text} for text in truths])
        for seed in range(options.seeds):
            project = Project(
                options.url, options.token, template="adaptive", budget=1500, seed=seed, quality_checks=True
            )
            project.import_posts(posts)
            results.append(run(project, truths, seed, not options.keep))
            print(seed, *(f"{value:.3f}" for value in results[-1].values()), flush=True)
    for name in results[0]:
        print(f"{name}: {mean(result[name] for result in results):.3f}")


if __name__ == "__main__":
    main()
