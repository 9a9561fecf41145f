"""Load a backup's rows. Each value is checked here, since SQLite would store anything in any column."""

import base64
import json
from collections.abc import Callable, Iterator
from datetime import date, datetime
from typing import Any
from zipfile import ZipFile

import orjson
from django.db import connection, models

from annotation_site.models import sql
from annotation_site.queries.batches import in_lists
from annotation_site.server import backups

Reader = Callable[[Any], object]  # from a value in the backup to one for `sql.load`


class BrokenRow(Exception):
    """Its message never quotes a value, which could be a post."""


def load(archive: ZipFile, table: Any) -> None:
    columns = [field.column for field in table._meta.concrete_fields]
    for batch in in_lists(_rows(archive, table), sql.BATCH_SIZE):
        sql.load(table, columns, batch)


def _rows(archive: ZipFile, table: Any) -> Iterator[list[object]]:
    readers = [(field.column, field.null, _reader(field)) for field in table._meta.concrete_fields]
    member = backups.member_of(table)
    with archive.open(member) as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield _row(line, readers)
            except BrokenRow as error:
                raise BrokenRow(f"line {number} of {member} {error}") from None


def _row(line: bytes, readers: list[tuple[str, bool, Reader]]) -> list[object]:
    try:
        record = orjson.loads(line)
    except ValueError:
        raise BrokenRow("is not JSON") from None
    row = []
    for column, may_be_null, read in readers:
        try:
            value = record[column]
            row.append(None if value is None and may_be_null else read(value))
        except KeyError:
            raise BrokenRow(f"has no {column}") from None
        except (TypeError, ValueError):
            raise BrokenRow(f"has a wrong {column}") from None
    return row


def _reader(field: "models.Field[Any, Any]") -> Reader:
    if isinstance(field, models.ForeignKey):
        return _reader(field.target_field)
    readers: list[tuple[type, Reader]] = [
        (models.BooleanField, _only(bool)),
        (models.IntegerField, _only(int)),
        (models.FloatField, _only(float, int)),
        (models.JSONField, _json),
        (models.DateTimeField, _time),  # It is a kind of DateField, so it comes first.
        (models.DateField, lambda text: date.fromisoformat(text).isoformat()),
        (models.BinaryField, _copied_bytes if connection.vendor == "postgresql" else _bytes),
    ]
    return next((read for kind, read in readers if isinstance(field, kind)), _only(str))


def _only(*types: type) -> Reader:
    def read(value: object) -> object:
        if type(value) not in types:
            raise TypeError
        return value

    return read


def _json(value: object) -> str:
    if value is None:
        raise TypeError
    return json.dumps(value)


def _time(text: str) -> object:
    return sql.adapt(datetime.fromisoformat(text))


def _bytes(text: str) -> bytes:
    return base64.b64decode(text, validate=True)


def _copied_bytes(text: str) -> str:
    return "\\x" + _bytes(text).hex()
