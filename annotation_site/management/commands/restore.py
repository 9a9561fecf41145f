from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error
from filelock import Timeout

from annotation_site.server import database
from annotation_site.server.backups import back_up
from annotation_site.server.restoring import checked_migrations, restore


class Command(BaseCommand):
    help = "Brings a backup back, into SQLite or PostgreSQL. Stop the site and its workers first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="even if there are projects; backs them up first"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            migrations = checked_migrations(options["file"])
            with database.site_lock():
                self._make_way(replace=options["replace"])
                restore(options["file"], migrations)
                database.migrate(back_up_first=False)
        except Timeout:
            raise CommandError("The site is running. Stop it first.") from None
        except (OSError, Error) as error:
            raise CommandError(f"The backup was not restored: {error}") from error
        return "Restored."

    def _make_way(self, *, replace: bool) -> None:
        if database.applied_migrations() and database.holds_projects():
            if not replace:
                raise CommandError("This site has projects. Add --replace to put the backup in their place.")
            self.stdout.write(f"What was here is in {back_up(prefix='before-restore')}")
