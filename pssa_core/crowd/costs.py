"""Estimate the answers, links and money that a job will take, before anybody is hired."""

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
    real_answers = posts * votes * (_FOR_DISAGREEMENT if votes > 1 else 1)
    share_of_checks = expected_checks(quota) / quota if checks else 0
    answers = math.ceil(real_answers / (1 - share_of_checks))
    fewest_links = votes if posts else 0  # Nobody answers the same post twice.
    links = max(math.ceil(answers / quota), fewest_links)
    return Needs(answers, links, links * price)
