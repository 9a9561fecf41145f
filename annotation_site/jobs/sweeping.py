"""Finish what a killed process has left undone."""

import logging

from annotation_site.actions.pool import erasure_preview, uploads
from annotation_site.jobs import heartbeats, lifecycle
from annotation_site.queries.health import BEAT
from annotation_site.storage import cache, unwanted_uploads, write_ahead_log
from annotation_site.storage.errors import StorageError

logger = logging.getLogger(__name__)


def sweep() -> None:
    heartbeats.record([BEAT])
    lifecycle.resend_silent()
    erasure_preview.forget_old()
    write_ahead_log.empty_if_wanted()
    try:
        uploads.delete_imported_files()
        unwanted_uploads.delete()
        cache.delete_outdated()
    except StorageError as error:
        logger.warning("The sweep waits for S3: %s", error)
