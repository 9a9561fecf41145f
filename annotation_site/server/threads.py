"""The threads that run Django for the web server's event loop."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")


class Threads:
    """Unlike those of a ThreadPoolExecutor, one that is stuck does not keep the process from ending."""

    def __init__(self, count: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._news: deque[Callable[[], object]] = deque()
        self._is_waking = False
        for _ in range(count):
            threading.Thread(target=self._work, daemon=True).start()

    def run(self, function: Callable[[], Result]) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = self._loop.create_future()
        self._calls.put(partial(self._call, function, future))
        return future

    def tell_loop(self, callback: Callable[[], object]) -> None:
        """Have the event loop call this, from one of the threads."""
        self._news.append(callback)
        if not self._is_waking:  # A group of annotators is served at once, and one waking does for all.
            self._is_waking = True
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._take_news)

    def _take_news(self) -> None:
        self._is_waking = False
        while self._news:
            self._news.popleft()()

    def _work(self) -> None:
        while True:
            self._calls.get()()

    def _call(self, function: Callable[[], Any], future: asyncio.Future[Any]) -> None:
        try:
            settle = partial(future.set_result, function())
        except Exception as error:
            settle = partial(future.set_exception, error)
        self.tell_loop(lambda: future.cancelled() or settle())
