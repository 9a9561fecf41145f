from django.conf import settings
from django.core.management import call_command
from filelock import FileLock


def migrate() -> None:
    """Commands that start together take turns."""
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        call_command("migrate", interactive=False, verbosity=0)
