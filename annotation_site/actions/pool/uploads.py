"""Take files from a manager."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import IO, Any, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from annotation_site.actions import audit
from annotation_site.actions.locking import locked
from annotation_site.actions.refusals import as_refusal
from annotation_site.jobs import lifecycle
from annotation_site.models import Dictionary, Job, Project, StagedFile, Upload
from annotation_site.queries.projects.plan import editable_stages
from annotation_site.storage import disk
from annotation_site.storage.errors import StorageError
from pssa_core.readers import Columns
from pssa_core.readers.dictionary import read_dictionary
from pssa_core.sifting import Rules
from pssa_core.text import storable

MAX_DICTIONARY_MEGABYTES = 5


@dataclass(frozen=True)
class ImportOptions:
    columns: Columns = field(default_factory=Columns)
    rules: Rules = field(default_factory=Rules)
    use: str = Upload.Use.POOL
    sentences: bool | None = None  # None follows the project


@contextmanager
def stored(file: "File[Any]") -> Iterator[str]:
    """Store the file, and give its name in the storage. It is deleted again if anything fails."""
    if file.size > settings.MAX_UPLOAD_BYTES:
        raise ValidationError(
            _("A file can be %(limit)s at most. Split it into several files.") % {"limit": "1 GiB"}
        )
    disk.require_room(0 if settings.STORAGE_URL else file.size)
    name = f"uploads/{get_random_string(24)}"
    try:
        yield default_storage.save(name, file)
    except Exception:
        with suppress(StorageError):  # The sweep deletes it later.
            default_storage.delete(name)
        raise


def upload_posts(project: Project, file: "File[Any]", options: ImportOptions) -> Job:
    with stored(file) as name:
        return _begin_import(project, file_name(file), name, options)


def stage_file(project: Project, file: "File[Any]") -> None:
    """Keep the file, in place of any other, until the manager has checked its preview."""
    with stored(file) as name, locked(project.pk):
        discard_staged(project)
        StagedFile.objects.create(project=project, name=file_name(file), file=name)


def import_staged(staged: StagedFile, options: ImportOptions) -> None:
    with locked(staged.project_id) as project:
        if StagedFile.objects.filter(pk=staged.pk).delete()[0]:  # not again on a second click
            _begin_import(project, staged.name, staged.file.name or "", options)


def discard_staged(project: Project) -> None:
    for staged in StagedFile.objects.filter(project=project):
        transaction.on_commit(partial(staged.file.delete, save=False), robust=True)
        staged.delete()


def delete_imported_files() -> None:
    """A file goes before its name does, so that a kill in between leaves it to the next call."""
    for upload in Upload.objects.exclude(file="").exclude(job__state__in=Job.PENDING):
        upload.file.delete(save=False)
        Upload.objects.filter(pk=upload.pk).update(file="")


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


def edit_dictionary(project: Project, text: str) -> Dictionary:
    """Save the text as a new dictionary, so that the blocks already drawn keep theirs."""
    name = _("Edited dictionary %(number)s") % {"number": project.dictionaries.count() + 1}
    return upload_dictionary(project, File(io.BytesIO(text.encode("utf-8-sig")), name))


def file_name(file: "File[Any]") -> str:
    return storable(file.name or "")[-255:]


def _begin_import(project: Project, name: str, path: str, options: ImportOptions) -> Job:
    with locked(project.pk):
        job = lifecycle.enqueue(project, Job.Kind.IMPORT)
        sentences = project.by_sentence if options.sentences is None else options.sentences
        columns = replace(options.columns, long=sentences)
        Upload.objects.create(
            project=project,
            job=job,
            name=name,
            file=path,
            columns=asdict(columns),
            rules=asdict(options.rules),
            use=options.use,
            sentences=sentences,
        )
    return job
