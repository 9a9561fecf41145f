"""Bring a backup back, into either kind of database."""

import base64
import json
import zlib
from collections.abc import Callable
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation_site.actions import analyses
from annotation_site.models import sql
from annotation_site.server import backups
from annotation_site.server.database import require_known


def checked_migrations(path: Path) -> list[tuple[str, str]]:
    """Reads the whole backup, so that nothing is replaced by a damaged one."""
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(backups.MANIFEST))
            migrations = [(app, name) for app, name in manifest["migrations"]]
            require_known(migrations, newer=manifest["format"] > backups.FORMAT)
            members = map(backups.member_of, backups.tables_at(migrations))
            if archive.testzip() is None and set(members) <= set(archive.namelist()):
                return migrations
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        pass
    raise CommandError(f"{path} is not a PSSA backup, or it is damaged. Nothing was changed.")


def restore(path: Path, migrations: list[tuple[str, str]]) -> None:
    """In place of whatever the database holds. It is left at the backup's migrations."""
    _drop_tables()
    analyses.forget()
    executor = MigrationExecutor(connection)
    latest = [
        node for node in migrations if not executor.loader.graph.node_map[node].children & {*migrations}
    ]
    executor.migrate(latest)
    tables = backups.tables_at(migrations)
    with ZipFile(path) as archive, transaction.atomic():
        for name in archive.namelist():
            if name.startswith(backups.FILES):
                default_storage.delete(stored := name.removeprefix(backups.FILES))
                with archive.open(name) as file:
                    default_storage.save(stored, File(file))
        for table in tables:
            _load(archive, table)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            sql.run(statement)
    for table in tables:
        sql.recount(table)


def _drop_tables() -> None:
    present = set(connection.introspection.table_names())
    own = [name for name in present if name.startswith(("annotation_site_", "auth_", "django_"))]
    with connection.schema_editor() as editor:
        for name in own:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _load(archive: ZipFile, table: Any) -> None:
    readers = {field.column: _reader(field.get_internal_type()) for field in table._meta.concrete_fields}
    with archive.open(backups.member_of(table)) as lines:
        while records := list(map(orjson.loads, islice(lines, sql.BATCH_SIZE))):
            rows = (
                [None if each[name] is None else read(each[name]) for name, read in readers.items()]
                for each in records
            )
            sql.load(table, list(readers), rows)


def _reader(kind: str) -> Callable[[Any], object]:
    """From a value in the backup to one for `sql.load`."""
    readers: dict[str, Callable[[Any], object]] = {
        "JSONField": json.dumps,
        "DateTimeField": lambda text: sql.stored(datetime.fromisoformat(text)),
        "BinaryField": _copied_bytes if connection.vendor == "postgresql" else base64.b64decode,
    }
    return readers.get(kind, lambda value: value)


def _copied_bytes(text: str) -> str:
    return "\\x" + base64.b64decode(text).hex()
