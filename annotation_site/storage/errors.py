"""The fault of a storage that is on another machine."""

from pssa_core.errors import gettext_noop

AWAY = gettext_noop("The file storage is not answering. Try again in a moment.")


class StorageError(OSError):
    """S3 is away, or refuses. The same call may work later."""
