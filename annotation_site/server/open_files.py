"""Connections count as open files, and must leave enough of those for the database and the templates."""

import sys
from contextlib import suppress

_MOST_CONNECTIONS = 1000
_MOST_CONNECTIONS_ON_WINDOWS = 500  # Its select() takes 512 sockets.
_FEWEST_CONNECTIONS = 8  # for one browser
_FILES_OF_A_CONNECTION = 2  # its socket, and a large request or reply
_FILES_OF_A_THREAD = 3  # SQLite's database and log, and the file that it works on
_OTHER_FILES = 40  # the listeners, the locks and the workers' pipes


def make_room_for_connections(threads: int) -> int:
    """Raise the limit on open files as far as is needed and allowed. Return how many connections fit."""
    if sys.platform == "win32":
        return _MOST_CONNECTIONS_ON_WINDOWS
    import resource  # Windows has no such module.

    reserved = _OTHER_FILES + threads * _FILES_OF_A_THREAD
    needed = reserved + _MOST_CONNECTIONS * _FILES_OF_A_CONNECTION
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return _MOST_CONNECTIONS
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    with suppress(ValueError, OSError):  # macOS may allow less than its hard limit says.
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        soft = allowed
    return max(_FEWEST_CONNECTIONS, (soft - reserved) // _FILES_OF_A_CONNECTION)
