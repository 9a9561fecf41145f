"""MeCab's work on runs of posts, in files that can be deleted and are then made again."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

from django.conf import settings

from pssa_core.corpus import Corpus


def kept(upload_id: int, name: str, make: Callable[[], Corpus], confirm: Callable[[], None]) -> Corpus:
    """`confirm` raises if posts may have been removed meanwhile, whose text must not stay in the file."""
    path = _folder(upload_id) / f"{name}.npz"
    with suppress(FileNotFoundError, BadZipFile, EOFError, ValueError), path.open("rb") as file:
        return Corpus.load(file)
    corpus = make()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        with suppress(FileNotFoundError):  # The upload has just been forgotten.
            with draft.open("wb") as out:
                corpus.save(out)
            draft.replace(path)
        confirm()
    except Exception:
        path.unlink(missing_ok=True)
        raise
    finally:
        draft.unlink(missing_ok=True)
    return corpus


def forget(upload_id: int | None = None) -> None:
    """Those of an upload, or all."""
    shutil.rmtree(_folder(upload_id), ignore_errors=True)


def _folder(upload_id: int | None) -> Path:
    return settings.CACHE_DIR / "analyses" / str(upload_id or "")
