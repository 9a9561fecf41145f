"""Take files from a manager."""

from dataclasses import asdict
from typing import IO, Any, cast

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from annotation_site.actions import audit, jobs
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import as_refusal
from annotation_site.models import Dictionary, Job, Post, Project, Upload
from annotation_site.models.sql import delete_batch
from annotation_site.queries.plan import editable_stages
from annotation_site.queries.pool import removable_upload
from pssa_core.readers import Columns
from pssa_core.readers.dictionary import read_dictionary
from pssa_core.text import storable

MAX_DICTIONARY_MEGABYTES = 5


def store(file: "File[Any]") -> str:
    return default_storage.save(f"uploads/{get_random_string(24)}", file)


def upload_posts(project: Project, file: "File[Any]", columns: Columns) -> Job:
    stored = store(file)
    with locked(project.pk):
        job = jobs.enqueue(project, Job.Kind.IMPORT)
        Upload.objects.create(
            project=project, job=job, name=file_name(file), file=stored, columns=asdict(columns)
        )
    return job


def remove_upload(project: Project, upload_id: int) -> None:
    with locked(project.pk) as project:
        upload = removable_upload(project)
        if upload is None or upload.pk != upload_id:
            raise ValidationError(_("Only the latest upload can be removed, and only before the start."))
        while delete_batch(Post, "upload_id", upload.pk):
            pass
        upload.job.delete()


def upload_dictionary(project: Project, file: "File[Any]") -> Dictionary:
    """The adaptive plan, or the stages that are not drawn yet, switch to it."""
    if file.size > MAX_DICTIONARY_MEGABYTES << 20:
        raise ValidationError(
            _("A dictionary can be %(limit)s MB at most.") % {"limit": MAX_DICTIONARY_MEGABYTES}
        )
    with as_refusal():
        entries = read_dictionary(cast(IO[bytes], file))
    with locked(project.pk):
        dictionary = Dictionary.objects.create(project=project, name=file_name(file), entries=entries)
        editable_stages(project).update(dictionary=dictionary)
        audit.record(project.pk, audit.Action.DICTIONARY, name=dictionary.name, entries=len(entries))
    return dictionary


def file_name(file: "File[Any]") -> str:
    return storable(file.name or "")[-255:]
