"""The base class of the commands that give a manager a way in."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.utils import translation

from annotation_site.actions.accounts.sign_in import ensure_manager
from annotation_site.server.database import migrate


class ManagerCommand(BaseCommand):
    """The command prints one line for the named manager, who is created if absent."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the manager's user name")

    def handle(self, *args: Any, **options: Any) -> str:
        migrate()
        with translation.override("en"):
            try:
                return self.line_for(ensure_manager(options["name"]))
            except ValidationError as error:
                raise CommandError(" ".join(error.messages)) from error

    def line_for(self, manager: User) -> str:
        raise NotImplementedError
