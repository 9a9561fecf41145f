"""When to slip in a check item, and when there is enough evidence to pause somebody."""

import math
import random
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

PASS_MARK = 0.75
PRACTICE_TRIES = 2
FASTEST_SECONDS = 0.6  # Nobody reads a post and chooses in less.
MOST_FAST_ANSWERS = 12
MOST_SUSPICION = 5.4
SKIPS_TO_WARN = 8
MOST_SKIPS = 20

_FIRST_ANSWERS = 18
_SHORT_RUN = 3
_USUAL_RUN = 12
_DOUBT = 0.7  # A wrong check at the start causes this much, and so do two in a row later.
_MOST_CREDIT = 1.0  # So a good start does not hide later carelessness for long.

# The share of checks that each gets right. Nobody is held to more than the first, however good the crowd is.
_HONEST = 0.75
_GUESSING = 0.33
# How often somebody with a habit gives their one answer, and any other.
_HABITUAL = 0.8
_OUT_OF_HABIT = 0.05
# A check starts as if it had these answers, so that a few people's bad luck excuses nobody.
_PRIOR_RIGHT = 7
_PRIOR_ANSWERS = 8
_ANSWERS_TO_DOUBT_A_CHECK = 5
_WITH_SLIPS = 1.2  # A careful person's slips add a fifth to the usual rate of checks.


class Tally(NamedTuple):
    """It counts how people have answered one check item."""

    right: int = 0
    answers: int = 0

    @property
    def most_fail(self) -> bool:
        return self.answers >= _ANSWERS_TO_DOUBT_A_CHECK and 2 * self.right < self.answers


class Result(NamedTuple):
    """It is one person's answer to a check item."""

    answer: Hashable
    is_right: bool
    others: Tally = Tally()  # It matters only for a wrong answer.


def is_check_turn(secret: str, position: int, suspicion: float) -> bool:
    """Return whether the answer at this position is a check. Each run has one at an unforeseeable place.

    Runs are short at first. In doubt they are short too, and all but one of their answers are checks.
    """
    is_in_doubt = suspicion > _DOUBT
    run = _SHORT_RUN if position < _FIRST_ANSWERS or is_in_doubt else _USUAL_RUN
    is_picked = random.Random(f"{secret}:{position // run}").randrange(run) == position % run
    return not is_picked if is_in_doubt else is_picked


def expected_checks(answers: int) -> float:
    """Return the checks among a careful person's first answers."""
    first = min(answers, _FIRST_ANSWERS)
    return first / _SHORT_RUN + _WITH_SLIPS * (answers - first) / _USUAL_RUN


def suspicion(results: Sequence[Result]) -> float:
    """Return the log odds of the likeliest kind of carelessness: guessing, or one answer for everything."""
    fair = [each for each in results if each.is_right or not each.others.most_fail]
    guessing = [_GUESSING if each.is_right else 1 - _GUESSING for each in fair]
    habits = [
        [_HABITUAL if each.answer == habit else _OUT_OF_HABIT for each in fair]
        for habit in {each.answer for each in fair}
    ]
    honest = [_chance_if_honest(each) for each in fair]
    return max(_cumulative_sum(careless, honest) for careless in (guessing, *habits))


def lead_after(lead: int, events: Iterable[bool], most: int) -> int:
    """Return how far the true events have lately outnumbered the others. Once at `most`, it stays there."""
    for event in events:
        if lead < most:
            lead = max(0, lead + (1 if event else -1))
    return lead


def fast_answers_after(fast_answers: int, seconds: Iterable[float]) -> int:
    """Return how far the answers that are too fast have lately outnumbered the others."""
    return lead_after(fast_answers, (each < FASTEST_SECONDS for each in seconds), MOST_FAST_ANSWERS)


def skipping_after(skipping: int, skips: Iterable[bool]) -> int:
    """Answers that arrive together cannot pass the warning, so nobody is paused without one."""
    if skipping < SKIPS_TO_WARN:
        return min(lead_after(skipping, skips, MOST_SKIPS), SKIPS_TO_WARN)
    return lead_after(skipping, skips, MOST_SKIPS)


def passes(right: int, asked: int) -> bool:
    return right >= PASS_MARK * asked


def _chance_if_honest(result: Result) -> float:
    """A mistake is likelier on a check that the others get wrong too."""
    if result.is_right:
        return _HONEST
    right, answers = result.others
    others_right = (right + _PRIOR_RIGHT) / (answers + _PRIOR_ANSWERS)
    return 1 - min(_HONEST, others_right)


def _cumulative_sum(careless: Sequence[float], honest: Sequence[float]) -> float:
    """Return the cumulative sum of Page (1954). Each pair holds the chances of one answer."""
    total = 0.0
    for if_careless, if_honest in zip(careless, honest, strict=True):
        total = max(-_MOST_CREDIT, total + math.log(if_careless / if_honest))
    return total
