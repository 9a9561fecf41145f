"""What a job will take, before anybody is hired."""

import math
from typing import NamedTuple

from pssa_core.crowd.screening import expected_checks

_FOR_DISAGREEMENT = 1.25  # with annotators who are 90% right


class Needs(NamedTuple):
    answers: int  # check items included
    links: int
    yen: int


def needs(posts: int, votes: int, quota: int, price: int, *, checks: bool) -> Needs:
    """Each link is taken to be a new worker, who gets the most check items."""
    real = posts * votes * (_FOR_DISAGREEMENT if votes > 1 else 1)
    useful = 1 - expected_checks(quota) / quota if checks else 1
    answers = math.ceil(real / useful)
    links = max(math.ceil(answers / quota), votes if posts else 0)
    return Needs(answers, links, links * price)
