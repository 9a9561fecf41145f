"""Finish what a killed process has left undone."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation_site.actions import jobs, sharing, write_ahead_log
from annotation_site.models import Job, StagedFile, Upload

# A file is stored a moment before the row that names it.
_NAMELESS_FOR = timedelta(minutes=5)


def sweep() -> None:
    jobs.resend_silent()
    sharing.forget_abandoned()
    _delete_nameless_uploads()
    write_ahead_log.empty_if_wanted()


def _delete_nameless_uploads() -> None:
    """No erasure could find the posts in them."""
    stored = {f"uploads/{path.name}" for path in settings.MEDIA_ROOT.glob("uploads/*")}
    if not stored:
        return
    for model, field in ((StagedFile, "file"), (Upload, "file"), (Job, "source")):
        stored -= set(model.objects.exclude(**{field: ""}).values_list(field, flat=True))
    for name in stored:
        with suppress(FileNotFoundError):
            if default_storage.get_modified_time(name) < timezone.now() - _NAMELESS_FOR:
                default_storage.delete(name)
