"""When to slip in a check item, and when there is enough evidence to pause somebody."""

import math
import random
from collections.abc import Iterable

PASS_MARK = 0.75
PRACTICE_TRIES = 2
FASTEST_SECONDS = 0.6  # Nobody reads a post and chooses in less.
MOST_HASTE = 12
MOST_SUSPICION = 5.0

_FIRST_ANSWERS = 12
_CLOSE_GAP, _USUAL_GAP = 3, 12
_CAREFUL, _CARELESS = 0.85, 0.4  # the share of checks that each gets right
_MOST_CREDIT = 1.5  # So a good start does not hide later carelessness for long.


def is_check_turn(secret: str, position: int, suspicion: float) -> bool:
    """One at an unforeseeable place in each run of answers. Runs are short at first, and while in doubt."""
    gap = _CLOSE_GAP if position < _FIRST_ANSWERS or suspicion > 0 else _USUAL_GAP
    return random.Random(f"{secret}:{position // gap}").randrange(gap) == position % gap


def expected_checks(answers: int) -> float:
    """Among a careful person's first answers. A slip now and then adds a fifth to the usual rate."""
    return min(answers, _FIRST_ANSWERS) / _CLOSE_GAP + 1.2 * max(0, answers - _FIRST_ANSWERS) / _USUAL_GAP


def suspicion(results: Iterable[bool]) -> float:
    """The log odds that these checks were answered carelessly, as a cumulative sum (Page, 1954)."""
    total = 0.0
    for right in results:
        odds = _CARELESS / _CAREFUL if right else (1 - _CARELESS) / (1 - _CAREFUL)
        total = max(-_MOST_CREDIT, total + math.log(odds))
    return total


def haste_after(haste: int, seconds: Iterable[float]) -> int:
    """How far the impossibly fast answers have lately outnumbered the others."""
    for each in seconds:
        if haste < MOST_HASTE:
            haste = max(0, haste + (1 if each < FASTEST_SECONDS else -1))
    return haste


def passes(right: int, asked: int) -> bool:
    return right >= PASS_MARK * asked
