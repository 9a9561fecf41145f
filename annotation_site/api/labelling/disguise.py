"""The item numbers that annotators see. Real ids would tell a check item from its neighbours.

Raising to a secret power shuffles the numbers below a prime (Pohlig and Hellman, 1978).
"""

import math
from functools import lru_cache
from itertools import count

_PRIME = 2**53 - 111  # JavaScript holds every number below it exactly.
_OFFSET = 2**40  # so that the negative references of check items have a place too


@lru_cache(maxsize=50_000)  # A page is sent the same twenty items again and again.
def shown(key: int, reference: int) -> int:
    return pow(reference + _OFFSET, _powers(key)[0], _PRIME)


def reference(key: int, number: int) -> int:
    return pow(number, _powers(key)[1], _PRIME) - _OFFSET


@lru_cache(maxsize=1000)
def _powers(key: int) -> tuple[int, int]:
    power = next(each for each in count(key) if math.gcd(each, _PRIME - 1) == 1)
    return power, pow(power, -1, _PRIME - 1)
