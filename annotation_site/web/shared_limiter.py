"""Counts that all of a site's web processes share through Redis, and that go on while Redis is down."""

import logging
import time
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from limits import RateLimitItem
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")

_TIMEOUT_SECONDS = 1
_SECONDS_BEFORE_ASKING_AGAIN = 5  # Otherwise every sign-in would wait for a Redis that is down.


class SharedLimiter:
    """Each process also counts what it sees itself. That count decides if there is no Redis to ask."""

    def __init__(self, redis_url: str, own_counts: MemoryStorage) -> None:
        self._redis_url = redis_url
        self._own = FixedWindowRateLimiter(own_counts)
        self._ask_again_at = 0.0

    def hit(self, limit: RateLimitItem, key: str) -> bool:
        """Count one try, and return whether it is within the limit."""
        return self._ask(lambda limiter: limiter.hit(limit, key))

    def test(self, limit: RateLimitItem, key: str) -> bool:
        """Return whether one more try would be within the limit."""
        return self._ask(lambda limiter: limiter.test(limit, key))

    def clear(self, limit: RateLimitItem, key: str) -> None:
        self._ask(lambda limiter: limiter.clear(limit, key))

    def _ask(self, question: Callable[[FixedWindowRateLimiter], Answer]) -> Answer:
        own_answer = question(self._own)
        if not self._redis_url or time.monotonic() < self._ask_again_at:
            return own_answer
        try:
            return question(self._shared)
        except Exception as error:  # Whatever is wrong with Redis or its address, people must get in.
            self._ask_again_at = time.monotonic() + _SECONDS_BEFORE_ASKING_AGAIN
            logger.warning("Redis failed (%s), so this process counts guesses alone", type(error).__name__)
            return own_answer

    @cached_property
    def _shared(self) -> FixedWindowRateLimiter:
        counts = RedisStorage(
            self._redis_url, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_TIMEOUT_SECONDS
        )
        return FixedWindowRateLimiter(counts)
