"""Statements for very many rows, where building a model instance for each would take most of the time."""

from collections.abc import Sequence
from itertools import chain

from django.db import connection, models

# On SQLite a transaction of this many rows keeps annotators waiting for a few hundredths of a second.
BATCH_SIZE = 2000


def insert_new(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[object]], returning: str
) -> set[object]:
    """Insert the rows that break no unique constraint, and return that column of those."""
    if not rows:
        return set()
    values = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {values} "
            f"ON CONFLICT DO NOTHING RETURNING {returning}",
            list(chain.from_iterable(rows)),  # type: ignore[arg-type]
        )
        return {value for (value,) in cursor.fetchall()}


def delete_batch(model: type[models.Model], column: str, value: int) -> bool:
    """Delete up to a batch of the rows with that value, which nothing may refer to. False if none is left."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {table} WHERE id IN (SELECT id FROM {table} WHERE {column} = %s LIMIT %s)",
            [value, BATCH_SIZE],
        )
        return bool(cursor.rowcount)
