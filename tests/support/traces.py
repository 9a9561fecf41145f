"""Look for a text in everything that a site keeps or shows."""

import io
import json
import re
import zipfile

from django.apps import apps
from django.conf import settings

from tests.support.pages import TABLES

PAGES = ["", "posts/", "posts/browse/", "plan/", "review/", "review/ruled/", "settings/", "log/", "quality/"]


def in_tables():
    tables = [list(model.objects.values_list()) for model in apps.get_models()]
    return json.dumps(tables, ensure_ascii=False, default=_as_text)


def in_files():
    folders = [settings.MEDIA_ROOT, settings.CACHE_DIR]
    return in_paths(path for folder in folders for path in folder.rglob("*"))


def in_paths(paths):
    return "".join(_as_text(path.read_bytes()) for path in paths if path.is_file())


def in_exports(project):
    names = [f"{table}.jsonl" for table in TABLES]
    return "".join(project.client.get(f"{project.path}/export/{name}").getvalue().decode() for name in names)


def in_pages(client, project):
    return "".join(client.get(f"/projects/{project.id}/{page}").text for page in PAGES)


def _as_text(value):
    if not isinstance(value, bytes | memoryview):
        return str(value)
    if zipfile.is_zipfile(file := io.BytesIO(value)):
        with zipfile.ZipFile(file) as archive:
            return "".join(_as_text(archive.read(name)) for name in archive.namelist())
    text = bytes(value).decode(errors="ignore")
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text)
