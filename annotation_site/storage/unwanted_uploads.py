"""Delete the uploads that a killed process has left behind. They hold posts, and no job will read them."""

from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from annotation_site.models import Job, StagedFile
from annotation_site.storage import files

# A file is stored a moment before the row that names it.
_UNWANTED_FOR = timedelta(minutes=5)


def delete() -> None:
    stored_before = timezone.now() - _UNWANTED_FOR
    old = {name for name, moment in files.modified_times("uploads").items() if moment < stored_before}
    if old:
        for name in old - _wanted():
            default_storage.delete(name)


def _wanted() -> set[str]:
    # The staged files are read first, so that one which is handed to a job meanwhile is not missed.
    names = set(StagedFile.objects.values_list("file", flat=True))
    for source, upload in Job.objects.filter(state__in=Job.PENDING).values_list("source", "upload__file"):
        names |= {source, upload}
    return names
