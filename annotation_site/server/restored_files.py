"""The stored files in a restore, which no transaction covers.

Before the commit files are only added, and after it they are only deleted. So whichever site the database
holds has all its files. The files in doubt are listed first, so that the next start can tidy up after a kill.
"""

import hashlib
import json
import logging
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader

from annotation_site.server import backups
from annotation_site.storage import write_ahead_log

logger = logging.getLogger(__name__)


def named_by_site() -> set[str]:
    migrations = MigrationLoader(connection).applied_migrations
    if not any(app == "annotation_site" for app, _name in migrations):
        return set()
    return set(backups.stored_files(backups.tables_at(migrations)))


def add(archive: ZipFile, tables: list[Any], replaced: set[str], undo: ExitStack) -> None:
    """Store the files that the restored rows name. `replaced` are those of the site that is making way."""
    in_archive = {name.removeprefix(backups.FILES) for name in archive.namelist() if _is_a_file(name)}
    named = set(backups.stored_files(tables))
    for name in in_archive | named:
        _require_inside_folder(name)
    # A name may be taken by a different file, which the replaced site needs until the commit.
    new_names = {
        name: default_storage.get_available_name(name)
        for name in in_archive & named
        if not _is_stored(archive, name)
    }
    undo.callback(_list_path().unlink, missing_ok=True)
    _list_in_doubt(replaced.union(new_names.values()))
    for name, new_name in new_names.items():
        undo.callback(default_storage.delete, new_name)
        _copy(archive, name, new_name)
        if new_name != name:
            _rename_in_rows(tables, name, new_name)


def tidy_up() -> None:
    """After a restore, committed or not, remove what is left of the site that the database does not hold."""
    if not _list_path().exists():
        return
    try:
        write_ahead_log.empty_soon()
        for name in set(json.loads(_list_path().read_bytes())) - named_by_site():
            default_storage.delete(name)
        _list_path().unlink()
    except (OSError, Error) as error:  # The site is whole, so this must not stop it.
        logger.warning("What a restore left behind will be deleted at the next start: %s", error)


def _is_a_file(member: str) -> bool:
    return member.startswith(backups.FILES) and not member.endswith("/")


def _require_inside_folder(name: str) -> None:
    try:
        validate_file_name(name, allow_relative_path=True)
        default_storage.path(name)  # It knows Windows's drive letters too.
    except SuspiciousFileOperation:
        raise ValueError(f"the file name {name!r} leaves the files folder") from None


def _is_stored(archive: ZipFile, name: str) -> bool:
    if not default_storage.exists(name):
        return False
    theirs: Any = archive.open(backups.FILES + name)
    with theirs, Path(default_storage.path(name)).open("rb") as ours:
        return hashlib.file_digest(ours, "sha256").digest() == hashlib.file_digest(theirs, "sha256").digest()


def _copy(archive: ZipFile, name: str, new_name: str) -> None:
    path = Path(default_storage.path(new_name))
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(backups.FILES + name) as source, path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())


def _rename_in_rows(tables: list[Any], name: str, new_name: str) -> None:
    for table, field in backups.file_fields(tables):
        table.objects.filter(**{field: name}).update(**{field: new_name})


def _list_in_doubt(names: set[str]) -> None:
    draft = _list_path().with_suffix(".partial")
    with draft.open("w") as file:
        json.dump(sorted(names), file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(_list_path())


def _list_path() -> Path:
    return settings.DATA_DIR / "files-in-doubt.json"
