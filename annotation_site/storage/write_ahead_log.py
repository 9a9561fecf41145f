"""SQLite keeps deleted text in its write-ahead log until the log is emptied.

That cannot be done while a backup reads. So the wish is kept as a file, and the sweep tries again.
"""

import uuid

from django.conf import settings
from django.db import connection

from annotation_site.models import sql

# Writers wait as long as the checkpoint does, and this outlasts an ordinary read.
_WAIT_MILLISECONDS = 100


def empty_soon() -> None:
    """Call this once the text has been deleted and committed."""
    if connection.vendor == "sqlite":
        (settings.DATA_DIR / f"empty-log-{uuid.uuid4().hex}").touch()
        empty_if_wanted()


def empty_if_wanted() -> None:
    wishes = list(settings.DATA_DIR.glob("empty-log-*"))
    if wishes and connection.vendor == "sqlite" and not connection.in_atomic_block and _emptied():
        for wish in wishes:
            wish.unlink(missing_ok=True)


def _emptied() -> bool:
    [(usual_wait,)] = sql.run("PRAGMA busy_timeout")
    sql.run(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
    try:
        [(was_busy, _pages, _copied)] = sql.run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        sql.run(f"PRAGMA busy_timeout = {usual_wait}")
    return not was_busy
