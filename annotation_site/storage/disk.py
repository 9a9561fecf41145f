"""A full disk would stop annotators from saving, so uploads give way first."""

import errno
import shutil

from django.conf import settings

from pssa_core.errors import gettext_noop

FULL = gettext_noop("The server's disk is full, so nothing was saved. Free some space, then try again.")
_KEPT_FREE = 100 << 20


def require_room(size: int = 0) -> None:
    if shutil.disk_usage(settings.DATA_DIR).free < size + _KEPT_FREE:
        raise OSError(errno.ENOSPC, "Too little space is left in the data folder")


def is_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    cause = error and error.__cause__  # the database driver's own error
    return getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL" or getattr(cause, "pgcode", "") == "53100"
