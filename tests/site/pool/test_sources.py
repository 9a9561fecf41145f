"""Generated files match what they are generated from."""

import gettext
import shutil
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command

from tests.support.environment import clean_environment
from tests.support.services import program

ROOT = Path(__file__).parents[3]
CATALOGUE = "annotation_site/locale/ja/LC_MESSAGES/django"


def test_no_migration_is_missing():
    call_command("makemigrations", check=True, dry_run=True)


def test_every_message_has_its_compiled_japanese(tmp_path):
    msgfmt = program("msgfmt")
    for folder in ("annotation_site", "pssa_core", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    options = {
        "cwd": tmp_path,
        "env": clean_environment(PSSA_DATA_DIR=str(tmp_path / "data"), LC_ALL="C.UTF-8"),
    }
    subprocess.run(
        [sys.executable, shutil.copy(ROOT / "manage.py", tmp_path), "makemessages", "-l", "ja"],
        check=True,
        **options,
    )
    report = subprocess.run(
        [msgfmt, "--statistics", "-o", "fresh.mo", f"{CATALOGUE}.po"],
        capture_output=True,
        text=True,
        **options,
    )
    assert report.stderr.strip().endswith(" translated messages.")
    assert messages(tmp_path / "fresh.mo") == messages(ROOT / f"{CATALOGUE}.mo")


def messages(path):
    with path.open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}
