"""Read and write the zip of a backup, as a dictionary of its members."""

import json
import zipfile

from tests.support.posts import jsonl


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tables(path):
    """With each table as a list of rows, since PostgreSQL keeps the keys of JSON in an order of its own."""
    return {
        name: list(map(json.loads, data.splitlines())) if name.endswith(".jsonl") else data
        for name, data in contents(path).items()
    }


def write(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, jsonl(content) if isinstance(content, list) else content)
    return str(path)
