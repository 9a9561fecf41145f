"""The backup: a zip of a manifest, a JSON-lines file for each table, and the stored files.

Tables are read and written as the manifest's migrations describe them, so that any version can back up an
older database, and restore an older backup.
"""

import base64
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation_site.models import sql
from annotation_site.storage import write_ahead_log

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"
# A restored sign-in link would work again, even if it had been used or ended since.
_LEFT_OUT = ("heartbeat", "pulse", "signinlink")  # "pulse" is the first one's name up to migration 0017.


def back_up(path: Path | None = None, prefix: str = "pssa") -> Path:
    """To the data folder's backups/, unless a path is given. The site can run meanwhile."""
    if path is None:
        path = settings.DATA_DIR / "backups" / f"{prefix}-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        path.parent.mkdir(exist_ok=True)
    migrations = sorted(MigrationLoader(connection).applied_migrations)
    # Only its owner can read a temporary file, and no half-written backup ever has the real name.
    with NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _write(archive, migrations)
            draft.flush()
            os.fsync(draft.fileno())
            draft.close()
            return Path(draft.name).replace(path)
        finally:
            with suppress(OSError):
                draft.close()
            Path(draft.name).unlink(missing_ok=True)


def tables_at(migrations: Iterable[tuple[str, str]]) -> list[Any]:
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    own = apps.get_app_config("annotation_site").get_models(include_auto_created=True)
    return [
        apps.get_model("auth", "User"),
        *(each for each in own if each._meta.model_name not in _LEFT_OUT),
    ]


def member_of(table: Any) -> str:
    return f"tables/{table._meta.db_table}.jsonl"


def file_fields(tables: list[Any]) -> list[tuple[Any, str]]:
    return [
        (table, field.name)
        for table in tables
        for field in table._meta.concrete_fields
        if isinstance(field, models.FileField)
    ]


def stored_files(tables: list[Any]) -> list[str]:
    names = {
        name for table, field in file_fields(tables) for name in table.objects.values_list(field, flat=True)
    }
    return sorted(names - {""}, reverse=True)  # uploads/ before outputs/


def _write(archive: ZipFile, migrations: list[tuple[str, str]]) -> None:
    manifest = {"format": FORMAT, "pssa": version("pssa"), "migrations": migrations}
    tables = tables_at(migrations)
    archive.writestr(MANIFEST, json.dumps(manifest))
    with _snapshot():
        # Files go first, since a job deletes its upload as soon as it has ended.
        for name in stored_files(tables):
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as file,
                archive.open(FILES + name, "w", force_zip64=True) as copy,
            ):
                shutil.copyfileobj(file, copy)
        for table in tables:
            names = [field.column for field in table._meta.concrete_fields]
            rows = table.objects.order_by("pk").values_list(*names).iterator(sql.BATCH_SIZE)
            with archive.open(member_of(table), "w", force_zip64=True) as out:
                for row in rows:
                    out.write(
                        orjson.dumps(dict(zip(names, row, strict=True)), _base64, orjson.OPT_APPEND_NEWLINE)
                    )


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()


@contextmanager
def _snapshot() -> Iterator[None]:
    """All reads see one moment, and keep no writer waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            sql.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    sql.run("BEGIN DEFERRED")
    try:
        yield
    finally:
        sql.run("ROLLBACK")
    write_ahead_log.empty_if_wanted()  # An erasure could not while this was reading.
