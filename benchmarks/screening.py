"""How often the check items pause each kind of worker, by the site's rules and with a page's prefetching."""

import argparse
import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from pssa_core.crowd.screening import MOST_SUSPICION, Result, Tally, is_check_turn, suspicion

FEELING, REQUEST, BOTH, OTHER = CHOICES = range(4)
CHECKS = [FEELING, REQUEST, OTHER] * 20  # the right answers of the built-in items
PREFETCH = 20
REFILL_AT = 12

Habit = Callable[[int, random.Random], int]


def honest(accuracy: float) -> Habit:
    def choose(truth: int, chance: random.Random) -> int:
        wrong = [each for each in CHOICES if each != truth]
        return truth if chance.random() < accuracy else chance.choice(wrong)

    return choose


def cautious(truth: int, chance: random.Random) -> int:
    if chance.random() < 0.75:
        return truth
    return FEELING if truth == OTHER else OTHER


# Each has its number of answers.
WORKERS: dict[str, tuple[Habit, int]] = {
    "right 90%": (honest(0.9), 200),
    "right 75%": (honest(0.75), 200),
    "right 75%, erring towards その他": (cautious, 200),
    "random": (lambda truth, chance: chance.choice(CHOICES), 60),
    "random among single labels": (lambda truth, chance: chance.choice([FEELING, REQUEST, OTHER]), 60),
    "always その他": (lambda truth, chance: OTHER, 60),
}


@dataclass
class Crowd:
    chance: random.Random
    tallies: list[Tally] = field(default_factory=lambda: [Tally()] * len(CHECKS))

    def work(self, habit: Habit, answers: int) -> tuple[bool, int]:
        """Return whether the worker was paused, and how many checks they answered."""
        secret = str(self.chance.random())
        unseen = self.chance.sample(range(len(CHECKS)), len(CHECKS))
        in_hand: deque[int | None] = deque()  # None is a real post
        results: dict[int, Result] = {}
        doubt = 0.0
        for answered in range(answers):
            if len(in_hand) <= REFILL_AT:
                for position in range(answered + len(in_hand), answered + PREFETCH):
                    in_hand.append(
                        unseen.pop() if unseen and is_check_turn(secret, position, doubt) else None
                    )
            if (check := in_hand.popleft()) is not None:
                answer = habit(CHECKS[check], self.chance)
                results[check] = Result(answer, answer == CHECKS[check], self.tallies[check])
                doubt = suspicion(list(results.values()))
            if doubt >= MOST_SUSPICION:
                return True, len(results)
        for check, result in results.items():
            self.tallies[check] = Tally(result.others.right + result.is_right, result.others.answers + 1)
        return False, len(results)


def paused_share(name: str, runs: int, seed: int, others: int, others_accuracy: float) -> tuple[float, float]:
    """Also return the mean number of checks. Each ten runs have a crowd of their own before them."""
    chance = random.Random(f"{seed} {name}")
    outcomes = []
    for _ in range(runs // 10):
        crowd = Crowd(chance)
        for _ in range(others):
            crowd.work(honest(others_accuracy), 100)
        outcomes += [Crowd(chance, list(crowd.tallies)).work(*WORKERS[name]) for _ in range(10)]
    paused, checks = zip(*outcomes, strict=True)
    return sum(paused) / len(outcomes), sum(checks) / len(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    for others, accuracy in ((0, 0), (20, 0.9), (20, 0.75)):
        print(f"After {others} others who are right {accuracy:.0%}" if others else "As the first worker")
        for name, (_, answers) in WORKERS.items():
            share, checks = paused_share(name, options.runs, options.seed, others, accuracy)
            print(
                f"  {name}: {share:.1%} paused within {answers} answers, with {checks:.1f} checks", flush=True
            )


if __name__ == "__main__":
    main()
