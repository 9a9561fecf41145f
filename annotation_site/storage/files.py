"""What the site needs of its stored files beyond Django's storage, both in the data folder and in S3."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation_site.storage.errors import StorageError

if TYPE_CHECKING:
    from annotation_site.storage.s3 import Bucket

_BYTES_A_REQUEST = 1 << 20


def check() -> None:
    """Raise StorageError if the files are in S3, and it is away or refuses."""
    if settings.STORAGE_URL:
        _bucket().check()


def is_answering() -> bool:
    try:
        check()
    except StorageError:
        return False
    return True


def keeps_old_versions() -> bool:
    return bool(settings.STORAGE_URL) and _bucket().keeps_old_versions()


@contextmanager
def open_for_preview(name: str) -> Iterator[IO[bytes]]:
    """Open a file of which little will be read. From S3, only that is downloaded."""
    if not settings.STORAGE_URL:
        with default_storage.open(name) as file:
            yield file
        return
    ranges = _bucket().open_in_ranges(name)
    try:
        with io.BufferedReader(ranges, _BYTES_A_REQUEST) as buffered:
            yield buffered
    finally:
        if ranges.failure:  # The readers of zip and Excel files would report it as damage.
            raise ranges.failure


def write(name: str, source: IO[bytes]) -> None:
    """Store a file under exactly this name, in place of any other, so that it survives a power cut."""
    if settings.STORAGE_URL:
        default_storage.save(name, File(source))
        return
    path = Path(default_storage.path(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())


def unused_name(wanted: str) -> str:
    name = wanted
    while default_storage.exists(name):
        name = default_storage.get_alternative_name(wanted, "")
    return name


def modified_times(folder: str) -> dict[str, datetime]:
    """Return when each file in a folder was stored, by its name. It takes one request to S3."""
    if settings.STORAGE_URL:
        return _bucket().modified_times(folder)
    times = {}
    for path in Path(settings.MEDIA_ROOT, folder).glob("*"):
        name = f"{folder}/{path.name}"
        with suppress(FileNotFoundError):
            times[name] = default_storage.get_modified_time(name)
    return times


def _bucket() -> "Bucket":
    return cast("Bucket", default_storage)
