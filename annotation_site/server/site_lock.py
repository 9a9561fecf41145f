"""Every process of a site shares one lock, and a restore holds it alone.

It has two halves. A file in the data folder covers SQLite and the stored files. An advisory lock covers
PostgreSQL, which other machines may use too. Both are freed when their process is killed.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from filelock import FileLock, ReadWriteLock, Timeout

from annotation_site.server import advisory_lock

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RENEWAL_SECONDS = 0.5
_DYING_SECONDS = 3  # A process that was just killed may hold its lock for a moment.


def share() -> None:
    """Wait for any restore, then keep restores out for as long as this command and its connection last."""
    _wait_for_restore(_try_to_share_folder)
    if connection.vendor == "postgresql":
        _wait_for_restore(lambda: advisory_lock.try_to_share(connection))


@cache
def keep_sharing() -> None:
    """Share the lock for a server or a worker, which outlives its connections and PostgreSQL's restarts."""
    _wait_for_restore(_try_to_share_folder)
    if connection.vendor == "postgresql":
        has_tried = threading.Event()
        threading.Thread(target=_renew_for_ever, args=[has_tried], daemon=True).start()
        has_tried.wait()


@contextmanager
def held_alone() -> Iterator[None]:
    """Refuse if anything else uses the site. The connection is closed at the end."""
    _insist(_try_to_hold_folder)
    try:
        if connection.vendor == "postgresql":
            advisory_lock.wait_after_restart(connection)
            _insist(lambda: advisory_lock.try_to_hold_alone(connection))
        yield
    finally:
        connection.close()
        _folder_lock().release()


def turn() -> AbstractContextManager[object]:
    """Return a second lock, under which processes that start together set the site up one at a time."""
    if connection.vendor == "postgresql":
        return advisory_lock.turn(connection)
    return FileLock(settings.DATA_DIR / "migrate.lock")


def _wait_for_restore(try_to_lock: Callable[[], bool]) -> None:
    if try_to_lock():
        return
    logger.warning("A restore is running. Waiting for it to end.")
    while not try_to_lock():
        time.sleep(_POLL_SECONDS)


def _insist(try_to_lock: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _DYING_SECONDS
    while not try_to_lock():
        if time.monotonic() > deadline:
            raise CommandError("The site, a worker or another pssa command is running. Stop it first.")
        time.sleep(_POLL_SECONDS)


def _renew_for_ever(has_tried: threading.Event) -> None:
    """On a connection of its own, since Django and Celery close theirs between requests and tasks."""
    own = connections.create_connection(DEFAULT_DB_ALIAS)
    while True:
        try:
            _wait_for_restore(lambda: advisory_lock.try_to_share(own))
        except Error:
            with suppress(Error):
                own.close()
        has_tried.set()
        time.sleep(_RENEWAL_SECONDS)


def _try_to_share_folder() -> bool:
    with suppress(Timeout):
        _folder_lock().acquire_read()
        return True
    return False


def _try_to_hold_folder() -> bool:
    with suppress(Timeout):
        _folder_lock().acquire_write()
        return True
    return False


@cache
def _folder_lock() -> ReadWriteLock:
    """It is kept here, since a lock that is garbage-collected is released."""
    return ReadWriteLock(settings.DATA_DIR / "site.lock", blocking=False)
