"""Let one thread do the work of all that wait for the same thing, as a database's group commit does."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Call = TypeVar("Call")


@dataclass(eq=False)
class _Group:
    ahead: "_Group | None"
    calls: dict[Hashable, Any] = field(default_factory=dict)
    ended: threading.Event = field(default_factory=threading.Event)
    begun: bool = False
    succeeded: bool = False


class GroupCommit(Generic[Call]):
    """`run` does all of a group's calls or none of them, and leaves their results in them."""

    def __init__(self, run: Callable[[list[Call]], None]) -> None:
        self._run = run
        self._guard = threading.Lock()
        self._last: dict[Hashable, _Group] = {}

    def call(self, line: Hashable, caller: Hashable, call: Call) -> None:
        """The groups of a line run one at a time, and none has two calls of one caller."""
        with self._guard:
            group = self._last.get(line)
            if group is None or group.begun or caller in group.calls:
                group = self._last[line] = _Group(group)
            leads = not group.calls
            group.calls[caller] = call
        if leads:
            self._lead(group)
        group.ended.wait()
        if not group.succeeded:  # Alone, so that an error reaches only the one who caused it.
            self._run([call])

    def _lead(self, group: _Group) -> None:
        if group.ahead:
            group.ahead.ended.wait()
        with self._guard:
            group.begun = True
            group.ahead = None
        try:
            self._run(list(group.calls.values()))
            group.succeeded = True
        except Exception:
            if len(group.calls) == 1:
                raise
        finally:
            group.calls = {}
            group.ended.set()
