"""PostgreSQL's half of the site's locks. Each ends, at the latest, with the connection that took it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, Error
from django.db.backends.base.base import BaseDatabaseWrapper

_KEY = int.from_bytes(b"pssasite")
_KEY_OF_THE_TURN = int.from_bytes(b"pssaturn")
# By default, a machine that has lost power would keep its lock for two hours.
_NOTICE_A_LOST_MACHINE = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
"""
_NOTICE_A_KILL_IN_A_STATEMENT = "SET client_connection_check_interval = '500ms'"
_SECONDS_TO_RECONNECT = 3


def try_to_share(connection: BaseDatabaseWrapper) -> bool:
    return _try(connection, "pg_try_advisory_lock_shared")


def try_to_hold_alone(connection: BaseDatabaseWrapper) -> bool:
    with suppress(DatabaseError), connection.cursor() as cursor:  # PostgreSQL on Windows cannot do this.
        cursor.execute(_NOTICE_A_KILL_IN_A_STATEMENT)
    return _try(connection, "pg_try_advisory_lock")


@contextmanager
def turn(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Wait until no other process, on any machine, is in such a block."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_KEY_OF_THE_TURN])
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:  # A broken connection holds no lock.
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_KEY_OF_THE_TURN])


def wait_after_restart(connection: BaseDatabaseWrapper) -> None:
    """A restart frees every lock, and the processes that are running need a moment to take theirs again."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_sleep_until(pg_postmaster_start_time() + make_interval(secs => %s))",
            [_SECONDS_TO_RECONNECT],
        )


def _try(connection: BaseDatabaseWrapper, function: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"{_NOTICE_A_LOST_MACHINE} SELECT {function}(%s)", [_KEY])
        [(is_taken,)] = cursor.fetchall()
    return bool(is_taken)
