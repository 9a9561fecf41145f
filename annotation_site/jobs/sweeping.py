"""Finish what a killed process has left undone."""

import logging
import time

from django.conf import settings

from annotation_site.actions.pool import erasure_preview, uploads
from annotation_site.jobs import heartbeats, lifecycle
from annotation_site.queries.health import BEAT
from annotation_site.storage import cache, files, unwanted_uploads, write_ahead_log
from annotation_site.storage.errors import StorageError

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_S3_SWEEPS = 60  # S3 charges for each listing.
_next_s3_sweep_at = 0.0


def sweep() -> None:
    heartbeats.record([BEAT])
    lifecycle.resend_silent()
    erasure_preview.forget_old()
    write_ahead_log.empty_if_wanted()
    if not settings.STORAGE_URL or _is_time_for_s3():
        _sweep_files()


def _is_time_for_s3() -> bool:
    global _next_s3_sweep_at
    if time.monotonic() < _next_s3_sweep_at:
        return False
    _next_s3_sweep_at = time.monotonic() + _SECONDS_BETWEEN_S3_SWEEPS
    return True


def _sweep_files() -> None:
    try:
        files.check()  # It gives up sooner than the rest, and draws wait behind the sweep.
        uploads.delete_imported_files()
        unwanted_uploads.delete()
        cache.delete_outdated()
    except StorageError as error:
        logger.warning("The sweep waits for S3: %s", error)
