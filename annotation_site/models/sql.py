"""Plain SQL, for the two places where the ORM would take most of the time: every answer, and every post.

Statements are the same on SQLite and PostgreSQL. A JSON column is read as text.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

# On SQLite a transaction of this many rows keeps annotators waiting for a few hundredths of a second.
BATCH_SIZE = 2000


def run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def marks(values: Collection[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def stored(model: type[models.Model], name: str, value: object) -> Any:
    """A field's value as this database takes it."""
    field = model._meta.get_field(name)
    assert isinstance(field, models.Field)
    return field.get_db_prep_save(value, connection)


def update(model: type[models.Model], ids: Collection[int], **values: object) -> None:
    if ids:
        assignments = ", ".join(f"{name} = %s" for name in values)
        prepared = (stored(model, name, value) for name, value in values.items())
        run(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id IN {marks(ids)}", *prepared, *ids)


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[object]], ending: str = ""
) -> list[tuple[Any, ...]]:
    if not rows:
        return []
    values = ", ".join([marks(columns)] * len(rows))
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {values} {ending}"
    return run(sql, *chain.from_iterable(rows))


def delete_batch(model: type[models.Model], column: str, value: int) -> bool:
    """Delete a batch of the rows with that value, which nothing may refer to. False if there were none."""
    table = model._meta.db_table
    batch = f"SELECT id FROM {table} WHERE {column} = %s LIMIT {BATCH_SIZE}"
    return bool(run(f"DELETE FROM {table} WHERE id IN ({batch}) RETURNING id", value))
