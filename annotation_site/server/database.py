"""Open the site's database, and bring it up to date."""

import logging
from collections.abc import Iterable

from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader

from annotation_site.models import sql
from annotation_site.server import restored_files, site_lock
from annotation_site.server.backups import back_up
from annotation_site.server.storage_checks import require_storage

logger = logging.getLogger(__name__)


def migrate() -> None:
    """Open the site and bring it up to date. Commands that start together take turns."""
    open_site()
    with site_lock.turn():
        applied = applied_migrations()
        restored_files.tidy_up()
        if applied == set(MigrationLoader(None).graph.nodes):
            return
        if holds_projects():
            try:
                logger.info("Backed up to %s before upgrading the database", back_up(prefix="before-upgrade"))
            except OSError as error:
                raise CommandError(
                    f"The database was not upgraded, since its backup failed: {error}"
                ) from error
        call_command("migrate", interactive=False, verbosity=0)


def open_site() -> None:
    """Wait for any restore to end. No other can start until this command has ended."""
    require_storage()
    try:
        site_lock.share()
        connection.ensure_connection()
    except OperationalError as error:
        raise CommandError(f"Cannot open the database: {error}") from error


def applied_migrations() -> set[tuple[str, str]]:
    if not connection.features.can_return_columns_from_insert:
        raise CommandError("PSSA needs SQLite 3.35 or later. Use a newer Python, or set DATABASE_URL.")
    require_known(applied := set(MigrationLoader(connection).applied_migrations))
    return applied


def holds_projects() -> bool:
    table = "annotation_site_project"
    return table in connection.introspection.table_names() and bool(sql.run(f"SELECT 1 FROM {table} LIMIT 1"))


def require_known(migrations: Iterable[tuple[str, str]], *, newer: bool = False) -> None:
    if newer or not set(migrations) <= set(MigrationLoader(None).graph.nodes):
        raise CommandError("This data was written by a newer PSSA. Upgrade PSSA to use it.")
