"""The `pssa` command, which is also `manage.py`."""

import gc
import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
    gc.set_threshold(50_000)  # By default, a fifth of the start-up goes on scanning libraries for garbage.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show Japanese.
    execute_from_command_line(sys.argv)
