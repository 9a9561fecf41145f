"""Finish what a killed process has left undone."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation_site.actions.pool import erasure_preview, uploads
from annotation_site.jobs import heartbeats, lifecycle
from annotation_site.models import Job, StagedFile
from annotation_site.queries.health import BEAT
from annotation_site.storage import cache, write_ahead_log

# A file is stored a moment before the row that names it.
_UNWANTED_FOR = timedelta(minutes=5)


def sweep() -> None:
    heartbeats.record([BEAT])
    lifecycle.resend_silent()
    erasure_preview.forget_old()
    uploads.delete_imported_files()
    _delete_unwanted_uploads()
    cache.delete_outdated()
    write_ahead_log.empty_if_wanted()


def _delete_unwanted_uploads() -> None:
    """They hold posts, and no job is waiting to read them."""
    stored = {f"uploads/{path.name}" for path in settings.MEDIA_ROOT.glob("uploads/*")}
    if not stored:
        return
    stored -= set(StagedFile.objects.values_list("file", flat=True))
    for source, upload in Job.objects.filter(state__in=Job.PENDING).values_list("source", "upload__file"):
        stored -= {source, upload}
    for name in stored:
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - _UNWANTED_FOR:
                default_storage.delete(name)
