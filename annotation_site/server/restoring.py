"""Bring a backup back, into either kind of database: all of it, or nothing."""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation_site.models import sql
from annotation_site.server import backup_rows, backups, own_tables, restored_files
from annotation_site.server.database import holds_projects, require_known
from annotation_site.storage import cache
from annotation_site.storage.errors import StorageError

_CHANGES_THE_SCHEMA = re.compile(r"\b(ALTER|CREATE|DROP|TRUNCATE)\b", re.IGNORECASE)


class Backup(NamedTuple):
    archive: ZipFile
    migrations: list[tuple[str, str]]
    tables: list[Any]


def checked_backup(file: IO[bytes], name: str) -> Backup:
    """It reads the whole zip, so that damage is found before the work begins."""
    with suppress(BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError):
        archive = ZipFile(file)
        manifest = json.loads(archive.read(backups.MANIFEST))
        migrations = [(app, migration) for app, migration in manifest["migrations"]]
        require_known(migrations, newer=manifest["format"] > backups.FORMAT)
        tables = backups.tables_at(migrations)
        if archive.testzip() is None and set(map(backups.member_of, tables)) <= set(archive.namelist()):
            return Backup(archive, migrations, tables)
    raise CommandError(f"{name} is not a PSSA backup, or it is damaged. Nothing was changed.")


def restore(backup: Backup) -> Path | None:
    """Put it in place of the site, and up to date. Return the backup of what was here, if it had projects."""
    restored_files.tidy_up()
    replaced_files = restored_files.named_by_site()
    before = backups.back_up(prefix="before-restore") if holds_projects() else None
    with _one_transaction(), ExitStack() as undo:
        if before:
            undo.callback(before.unlink)
        own_tables.drop()
        _create_tables(backup.migrations)
        _fill_tables(backup)
        restored_files.add(backup.archive, backup.tables, replaced_files, undo)
        call_command("migrate", interactive=False, verbosity=0)
        connection.check_constraints()
        undo.pop_all()  # A commit can take effect and still raise, so from here on nothing is undone.
    restored_files.tidy_up()
    with suppress(StorageError):  # The site is restored, and its sweep does the same.
        cache.delete_outdated()
    return before


@contextmanager
def _one_transaction() -> Iterator[None]:
    """One that migrations can run in."""
    if connection.vendor == "sqlite":
        # Migrations need the checks off, and SQLite cannot turn them off inside a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    else:
        with transaction.atomic(), connection.execute_wrapper(_check_before_schema_change):
            yield


def _check_before_schema_change(execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
    """PostgreSQL cannot alter a table while checks of its foreign keys are waiting for the commit."""
    if _CHANGES_THE_SCHEMA.search(statement):
        connection.check_constraints()
    return execute(statement, *rest)


def _create_tables(migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    nodes = executor.loader.graph.node_map
    latest = [migration for migration in migrations if nodes[migration].children.isdisjoint(migrations)]
    executor.migrate(latest)


def _fill_tables(backup: Backup) -> None:
    for table in backup.tables:
        backup_rows.load(backup.archive, table)
        sql.update_statistics(table)
    connection.check_constraints()
    for statement in connection.ops.sequence_reset_sql(no_style(), backup.tables):
        sql.run(statement)
