import logging
import shlex
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand

from annotation_site.actions.accounts.sign_in import ensure_manager, new_sign_in_path
from annotation_site.environment import require_production_settings
from annotation_site.queries.accounts.sign_in import has_sign_in_link
from annotation_site.server import database, site_lock, storage_checks, web
from annotation_site.server.background import background_processes

FIRST_MANAGER = "admin"


class Command(BaseCommand):
    help = "Migrates the database, then runs the site with its Celery workers."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add two demo projects")
        parser.add_argument("--open", action="store_true", help="open the site in a browser")
        parser.add_argument("--no-workers", action="store_true", help="workers and beat are run separately")

    def handle(self, *args: Any, **options: Any) -> None:
        require_production_settings()
        site_lock.keep_sharing()
        server = web.WebServer(options["host"], options["port"])
        database.migrate()
        storage_checks.warn_of_copies_that_erasure_misses()
        with site_lock.turn():
            manager = User.objects.order_by("id").first() or ensure_manager(FIRST_MANAGER)
            if options["demo"]:
                _add_demo(manager)
            way_in = self._print_way_in(server.address, manager)
        self.stdout.flush()
        if options["open"]:
            threading.Thread(target=webbrowser.open, args=[way_in], daemon=True).start()
        with nullcontext() if options["no_workers"] else background_processes():
            server.run()

    def _print_way_in(self, address: str, manager: User) -> str:
        """Return the address to open, which is a sign-in link if one was made."""
        self.stdout.write(f"PSSA: {address}/\nデータの保存先 / Data folder: {settings.DATA_DIR}")
        if manager.has_usable_password():
            return address
        # A new link would end the one that another web process has printed.
        if settings.REDIS_URL and has_sign_in_link(manager):
            self.stdout.write(
                "ログイン用リンクは発行済みです。再発行 / A sign-in link was printed before. For a new one:\n"
                f"  pssa link {shlex.quote(manager.username)}"
            )
            return address
        link = address + new_sign_in_path(manager)
        self.stdout.write(
            f"ログイン用リンク（1回限り） / Sign in as {manager.username} (works once):\n  {link}"
        )
        return link


def _add_demo(manager: User) -> None:
    from annotation_site.demo import create_demo  # The web server has no other use for scikit-learn.

    logging.disable(logging.INFO)  # Its jobs would bury the link.
    create_demo(manager)
    logging.disable(logging.NOTSET)
