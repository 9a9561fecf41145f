"""The `pssa` command, which is also `manage.py`."""

import gc
import io
import os
import sys

from django.core.management import execute_from_command_line

from annotation_site.cpp_runtime import require_cpp_runtime


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotation_site.settings")
    os.environ["PYTHONSAFEPATH"] = "1"  # Workers start as `python -c`, which imports from the current folder.
    gc.set_threshold(50_000)  # By default, a fifth of the start-up goes on scanning libraries for garbage.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show Japanese.
    require_cpp_runtime()
    execute_from_command_line(sys.argv)
