"""Django's storage when PSSA_STORAGE_URL is set. Only then is this module, or boto3, imported."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

from annotation_site.storage.errors import StorageError

_BYTES_IN_MEMORY = 8 << 20  # A larger file is downloaded to a temporary file.
# The parts of an upload that was cut off would stay in the bucket, where no erasure finds them.
# So a file goes in one request, up to the most that S3 allows.
_IN_ONE_REQUEST = TransferConfig(multipart_threshold=5 << 30, use_threads=False, num_download_attempts=2)
# By default, boto3 keeps its caller waiting for five minutes.
_FOR_WORK = Config(
    connect_timeout=3,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=32,
)
_FOR_A_CHECK = Config(connect_timeout=3, read_timeout=5, retries={"total_max_attempts": 1})


@contextmanager
def _as_storage_error() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"].get("Code") in ("404", "NoSuchKey"):
            raise FileNotFoundError("The file is not in the bucket") from error
        raise StorageError(str(error)) from error
    except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
        raise StorageError(str(error)) from error


class Bucket(S3Storage):
    """It raises FileNotFoundError for a missing file, and StorageError for every other fault of S3."""

    max_memory_size = _BYTES_IN_MEMORY
    transfer_config = _IN_ONE_REQUEST
    client_config = _FOR_WORK
    region_name = os.environ.get("AWS_REGION") or None  # Left alone, boto3 reads only AWS_DEFAULT_REGION.

    _save = _as_storage_error()(S3Storage._save)
    delete = _as_storage_error()(S3Storage.delete)
    exists = _as_storage_error()(S3Storage.exists)
    listdir = _as_storage_error()(S3Storage.listdir)

    @_as_storage_error()
    def _open(self, name: str, mode: str = "rb") -> Any:
        """Download the file at once, so that no later read can fail, or keep the event loop waiting."""
        return super()._open(name, mode).open()

    @_as_storage_error()
    def open_in_ranges(self, name: str) -> "RangeReader":
        return RangeReader(self.bucket.Object(self._normalize_name(name)))

    @_as_storage_error()
    def modified_times(self, folder: str) -> dict[str, datetime]:
        prefix = self._normalize_name(f"{folder}/")
        entries = self.bucket.objects.filter(Prefix=prefix)
        return {f"{folder}/{entry.key.removeprefix(prefix)}": entry.last_modified for entry in entries}

    @_as_storage_error()
    def check(self) -> None:
        """Raise StorageError unless the bucket can be listed."""
        self._impatient_client.list_objects(
            Bucket=self.bucket_name, Prefix=self._normalize_name(""), MaxKeys=1
        )

    def keeps_old_versions(self) -> bool:
        """Return False too if the keys may not ask, or if the server does not know of versions."""
        try:
            versioning = self._impatient_client.get_bucket_versioning(Bucket=self.bucket_name)
        except (BotoCoreError, ClientError):
            return False
        return bool(versioning.get("Status") == "Enabled")

    @cached_property
    def _impatient_client(self) -> Any:
        try:
            return self._create_session().client("s3", region_name=self.region_name, config=_FOR_A_CHECK)
        except ValueError as error:  # AWS_ENDPOINT_URL is not an address.
            raise StorageError(str(error)) from error


class RangeReader(io.RawIOBase):
    """A file in the bucket, of which each read downloads only what it asks for."""

    def __init__(self, entry: Any) -> None:
        self._entry = entry
        self._size: int = entry.content_length
        self._position = 0
        self.failure: OSError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}
        if origins[whence] + offset < 0:
            raise OSError("The position is before the start of the file")
        self._position = origins[whence] + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        end = min(self._position + len(buffer), self._size)
        if end <= self._position:
            return 0
        try:
            with _as_storage_error():
                content = self._entry.get(Range=f"bytes={self._position}-{end - 1}")["Body"].read()
        except OSError as error:
            self.failure = error
            raise
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)
