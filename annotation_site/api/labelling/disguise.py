"""The item numbers that annotators see. Real ids would tell a check item from its neighbours.

Raising to a secret power shuffles the numbers below a prime (Pohlig and Hellman, 1978).
Browsers keep unsent answers by these numbers, so they must stay the same from one version to the next.
"""

import math
from functools import lru_cache
from itertools import count

from annotation_site.actions.labelling.references import Reference

_PRIME = 2**53 - 111  # JavaScript holds every number below it exactly.
_MIDDLE = 2**40  # Before the shuffle, items count up from here and checks count down.


@lru_cache(maxsize=50_000)  # A page is sent the same twenty items again and again.
def shown(key: int, item: Reference) -> int:
    place = _MIDDLE - item.id if item.is_check else _MIDDLE + item.id
    power, _inverse = _powers(key)
    return pow(place, power, _PRIME)


def reference(key: int, number: int) -> Reference:
    _power, inverse = _powers(key)
    place = pow(number, inverse, _PRIME)
    return Reference(abs(place - _MIDDLE), is_check=place < _MIDDLE)


@lru_cache(maxsize=1000)
def _powers(key: int) -> tuple[int, int]:
    """Return the power that shuffles, and the one that undoes it."""
    power = next(each for each in count(key) if math.gcd(each, _PRIME - 1) == 1)
    return power, pow(power, -1, _PRIME - 1)
