import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from annotation_site.server import database, site_lock
from annotation_site.server.restoring import checked_backup, restore
from annotation_site.server.storage_checks import require_storage

STANDARD_INPUT = "-"


class Command(BaseCommand):
    help = "Brings a backup back, into SQLite or PostgreSQL. Stop the site and its workers first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help=f"{STANDARD_INPUT} reads it from standard input")
        parser.add_argument(
            "--replace", action="store_true", help="even if there are projects; backs them up first"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        require_storage()
        try:
            before = _restore(options["file"], replace=options["replace"])
        except CommandError:
            raise
        except Exception as error:  # A data migration can fail in any way on a broken row.
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise CommandError(f"The backup was not restored: {reason}") from error
        return f"What was here is in {before}\nRestored." if before else "Restored."


def _restore(name: str, *, replace: bool) -> Path | None:
    with _opened(name) as file:
        backup = checked_backup(file, "The input" if name == STANDARD_INPUT else name)
        with site_lock.held_alone():
            if database.applied_migrations() and database.holds_projects() and not replace:
                raise CommandError("This site has projects. Add --replace to put the backup in their place.")
            return restore(backup)


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    if name != STANDARD_INPUT:
        with Path(name).open("rb") as file:
            yield file
        return
    # A zip is read from its end, which a pipe does not allow.
    with TemporaryFile(dir=settings.DATA_DIR) as copy:
        shutil.copyfileobj(sys.stdin.buffer, copy)
        yield copy
