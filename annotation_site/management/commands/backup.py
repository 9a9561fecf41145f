from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from annotation_site.server.backups import back_up
from annotation_site.server.database import applied_migrations, open_site


class Command(BaseCommand):
    help = "Writes everything to one zip file, and prints its path. The site can keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, nargs="?", help="a new one in the data folder's backups/ if left out"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        open_site()
        if not any(app == "annotation_site" for app, _ in applied_migrations()):
            raise CommandError(
                f"There is no site here. Check DATABASE_URL, and PSSA_DATA_DIR ({settings.DATA_DIR})."
            )
        if options["file"] and options["file"].exists():
            raise CommandError(f"{options['file']} is there already. Give the name of a new file.")
        try:
            return str(back_up(options["file"]))
        except OSError as error:
            raise CommandError(f"No backup was made: {error}") from error
