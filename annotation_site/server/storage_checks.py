"""What a process checks about S3 as it starts."""

import logging
import sys

from django.conf import settings

from annotation_site.storage import files
from annotation_site.storage.errors import StorageError

logger = logging.getLogger(__name__)


def require_storage(**details: object) -> None:
    """End the process if S3 cannot be used. Celery's signals would only log an exception."""
    try:
        files.check()
    except StorageError as error:
        sys.exit(
            f"Cannot use {settings.STORAGE_URL}. Check PSSA_STORAGE_URL, AWS_ENDPOINT_URL, AWS_REGION, "
            f"AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. {error}"
        )


def warn_of_copies_that_erasure_misses() -> None:
    if files.keeps_old_versions():
        logger.warning(
            "The bucket keeps old versions of its objects, so erased posts stay in it. Turn versioning off."
        )
    if settings.STORAGE_URL and any(settings.MEDIA_ROOT.glob("*/*")):
        logger.warning(
            "The files in %s are not used, since PSSA_STORAGE_URL is set. "
            "Move the site with a backup and a restore, then delete them. See docs/deployment.md.",
            settings.MEDIA_ROOT,
        )
