"""What has been worked out about an upload's posts, in files that can be deleted and are then made again."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol, Self, TypeVar
from zipfile import BadZipFile

from django.conf import settings

from annotation_site.jobs import lifecycle
from annotation_site.models import Job


class _Savable(Protocol):
    def save(self, file: IO[bytes]) -> None: ...
    @classmethod
    def load(cls, file: IO[bytes]) -> Self: ...


Kept = TypeVar("Kept", bound=_Savable)


def kept(job: Job, upload_id: int, name: str, kind: type[Kept], make: Callable[[], Kept]) -> Kept:
    path = _folder(upload_id) / f"{name}.npz"
    with suppress(FileNotFoundError, BadZipFile, EOFError, ValueError), path.open("rb") as file:
        return kind.load(file)
    made, draft = make(), path.with_suffix(f".{uuid.uuid4().hex}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with suppress(FileNotFoundError):  # The upload has just been forgotten.
            with draft.open("wb") as out:
                made.save(out)
            draft.replace(path)
        lifecycle.report(
            job
        )  # It raises if posts were removed meanwhile, whose text must not stay in the file.
    except Exception:
        path.unlink(missing_ok=True)
        raise
    finally:
        draft.unlink(missing_ok=True)
    return made


def forget(upload_id: int | None = None) -> None:
    """Those of an upload, or all."""
    shutil.rmtree(_folder(upload_id), ignore_errors=True)


def _folder(upload_id: int | None) -> Path:
    return settings.CACHE_DIR / "analyses" / str(upload_id or "")
