"""The stored files in a restore, which no transaction covers.

Before the commit files are only added, and after it they are only deleted. So whichever site the database
holds has all its files. The files in doubt are listed first, so that the next start can tidy up after a kill.
"""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import ExitStack
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.utils._os import safe_join

from annotation_site.server import backups
from annotation_site.storage import files, write_ahead_log

logger = logging.getLogger(__name__)

# It is stored with the files, since the next start may be on another machine.
_LIST = "files-in-doubt.json"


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
        name: files.unused_name(name) for name in in_archive & named if not _is_stored(archive, name)
    }
    undo.callback(_delete_with_the_list, new_names.values())
    in_doubt = sorted(replaced.union(new_names.values()))
    files.write(_LIST, BytesIO(json.dumps(in_doubt).encode()))
    for name, new_name in new_names.items():
        with archive.open(backups.FILES + name) as source:
            files.write(new_name, source)
        if new_name != name:
            _rename_in_rows(tables, name, new_name)


def tidy_up() -> None:
    """After a restore, committed or not, remove what is left of the site that the database does not hold."""
    try:
        if default_storage.exists(_LIST):
            write_ahead_log.empty_soon()
            _delete_with_the_list(_listed() - named_by_site())
    except (OSError, Error) as error:  # The site is whole, so this must not stop it.
        logger.warning("What a restore left behind will be deleted at the next start: %s", error)


def _is_a_file(member: str) -> bool:
    return member.startswith(backups.FILES) and not member.endswith("/")


def _require_inside_folder(name: str) -> None:
    try:
        validate_file_name(name, allow_relative_path=True)
        safe_join(settings.MEDIA_ROOT, name)  # It knows Windows's drive letters too.
    except SuspiciousFileOperation:
        raise ValueError(f"the file name {name!r} leaves the files folder") from None


def _is_stored(archive: ZipFile, name: str) -> bool:
    if not default_storage.exists(name):
        return False
    theirs: Any = archive.open(backups.FILES + name)
    ours: Any = default_storage.open(name)
    with theirs, ours:
        return hashlib.file_digest(ours, "sha256").digest() == hashlib.file_digest(theirs, "sha256").digest()


def _rename_in_rows(tables: list[Any], name: str, new_name: str) -> None:
    for table, field in backups.file_fields(tables):
        table.objects.filter(**{field: name}).update(**{field: new_name})


def _listed() -> set[str]:
    with default_storage.open(_LIST) as file:
        try:
            return set(json.load(file))
        except ValueError:  # The restore was killed as it wrote the list, before it had added a file.
            return set()


def _delete_with_the_list(names: Iterable[str]) -> None:
    """The list goes last, so that the next start can finish what fails here."""
    for name in [*names, _LIST]:
        default_storage.delete(name)
