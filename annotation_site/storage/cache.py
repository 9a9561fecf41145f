"""Files that are worked out from the posts. Any of them can be deleted, and is then made again.

A worker keeps them on its own disk. With S3, it also puts them there for the other workers.
Each file is in a folder whose name comes from the database. When an upload's posts change, so does that name,
and every worker deletes the old folder. That is how an erasure reaches disks on other machines.
"""

import re
import shutil
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from typing import IO, TypeVar
from zipfile import BadZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation_site.models import Job, Upload

Value = TypeVar("Value")

_IN_THE_BUCKET = "cache"
_DAMAGED = (BadZipFile, EOFError, ValueError)


def upload_folder(upload_id: int, cache_key: uuid.UUID) -> str:
    return f"upload-{upload_id}-{cache_key.hex}"


def job_folder(job_id: int, attempt: int) -> str:
    return f"job-{job_id}-{attempt}"


def load(name: str, read: Callable[[IO[bytes]], Value]) -> Value | None:
    """Return None if no worker has saved this file, or if it is damaged."""
    path = _on_disk() / name
    with suppress(FileNotFoundError, *_DAMAGED):
        if settings.STORAGE_URL and not path.exists():
            _download(name)
        with path.open("rb") as file:
            return read(file)
    return None


def save(name: str, write: Callable[[IO[bytes]], None]) -> None:
    with suppress(FileNotFoundError):  # Its folder has just been deleted as outdated.
        _write_to_disk(name, write)
        if settings.STORAGE_URL:
            with (_on_disk() / name).open("rb") as file:
                default_storage.save(f"{_IN_THE_BUCKET}/{name}", File(file))
    _delete_if_outdated(name)


def has(name: str) -> bool:
    if (_on_disk() / name).exists():
        return True
    return bool(settings.STORAGE_URL) and default_storage.exists(f"{_IN_THE_BUCKET}/{name}")


def delete_outdated() -> None:
    """Delete them from this disk and from S3. Each other worker soon does the same on its own disk."""
    delete_outdated_on_disk()
    if settings.STORAGE_URL:
        for folder in _outdated(default_storage.listdir(_IN_THE_BUCKET)[0]):
            _delete_from_the_bucket(folder)


def delete_outdated_on_disk() -> None:
    for folder in _outdated(path.name for path in _on_disk().glob("*")):
        shutil.rmtree(_on_disk() / folder, ignore_errors=True)
    # A data folder from before migration 0018 has posts in these too, where no erasure would find them.
    for path in (settings.CACHE_DIR / "analyses", settings.DATA_DIR / "pieces"):
        shutil.rmtree(path, ignore_errors=True)


def _on_disk() -> Path:
    return settings.CACHE_DIR / "pool"


def _outdated(found: Iterable[str]) -> set[str]:
    # The folders are listed before the database is asked, so a new one is never taken for outdated.
    folders = set(found)
    if ids := _ids_in(folders, "upload"):
        uploads = Upload.objects.filter(pk__range=(min(ids), max(ids)), complete=True)
        folders -= set(starmap(upload_folder, uploads.values_list("id", "cache_key")))
    if _ids_in(folders, "job"):
        jobs = Job.objects.filter(state=Job.State.RUNNING)
        folders -= set(starmap(job_folder, jobs.values_list("id", "attempt")))
    return folders


def _ids_in(folders: Iterable[str], owner: str) -> list[int]:
    matches = (re.match(rf"{owner}-(\d+)-", folder) for folder in folders)
    return [int(match[1]) for match in matches if match]


def _delete_if_outdated(name: str) -> None:
    """Posts may have been erased while this file was on its way, and their text must not stay in it."""
    if _outdated([name.partition("/")[0]]):
        delete_outdated()


def _download(name: str) -> None:
    with default_storage.open(f"{_IN_THE_BUCKET}/{name}") as source:
        _write_to_disk(name, lambda file: shutil.copyfileobj(source, file))
    _delete_if_outdated(name)


def _write_to_disk(name: str, write: Callable[[IO[bytes]], None]) -> None:
    """Write a draft and rename it, so that no other process meets half a file."""
    path = _on_disk() / name
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            write(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _delete_from_the_bucket(folder: str) -> None:
    for file in default_storage.listdir(f"{_IN_THE_BUCKET}/{folder}")[1]:
        default_storage.delete(f"{_IN_THE_BUCKET}/{folder}/{file}")
