from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from filelock import FileLock


def migrate() -> None:
    """Commands that start together take turns."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise CommandError(f"Cannot open the database: {error}") from error
        if not connection.features.can_return_columns_from_insert:
            raise CommandError("PSSA needs SQLite 3.35 or later. Use a newer Python, or set DATABASE_URL.")
        call_command("migrate", interactive=False, verbosity=0)
