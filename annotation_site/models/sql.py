"""Plain SQL, for the places where the ORM would take most of the time: every answer, and every post.

Statements are the same on SQLite and PostgreSQL. A JSON column is read as text.
"""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

# On SQLite a transaction of this many rows keeps annotators waiting for a few hundredths of a second.
BATCH_SIZE = 2000
_COPY_BUFFER_BYTES = 1 << 16

Model = TypeVar("Model", bound=models.Model)


def run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def placeholders(values: Collection[object]) -> str:
    """Return "(%s, %s)" for two values, as IN and VALUES take them."""
    return f"({', '.join(['%s'] * len(values))})"


def adapt(value: object) -> Any:
    """Return a list or a time as this database takes it, and any other value as it is."""
    if isinstance(value, list | tuple):
        return json.dumps(value)
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    return value


@cache
def columns(model: type[models.Model]) -> str:
    return ", ".join(f"{model._meta.db_table}.{field.column}" for field in model._meta.concrete_fields)


def instance(model: type[Model], row: Sequence[Any]) -> Model:
    """Make a model's object from a row that starts with `columns(model)`."""
    connection = connections[DEFAULT_DB_ALIAS]
    values = list(row[: len(model._meta.concrete_fields)])
    for place, column, convert in _converters(model):
        values[place] = convert(values[place], column, connection)
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


@cache
def _converters(model: type[models.Model]) -> list[tuple[int, Any, Callable[..., Any]]]:
    connection: Any = connections[DEFAULT_DB_ALIAS]
    own = [field.cached_col for field in model._meta.concrete_fields]
    return [
        (place, column, convert)
        for place, column in enumerate(own)
        for convert in (*connection.ops.get_db_converters(column), *column.get_db_converters(connection))
    ]


def update(model: type[models.Model], ids: Collection[int], **values: object) -> None:
    """Give all of these rows the same values."""
    if ids:
        assignments = ", ".join(f"{name} = %s" for name in values)
        sql = f"UPDATE {model._meta.db_table} SET {assignments} WHERE id IN {placeholders(ids)}"
        run(sql, *map(adapt, values.values()), *ids)


def update_each(model: type[models.Model], changes: Mapping[int, Mapping[str, object]]) -> None:
    """Give each row, by id, values of its own. Rows that change in the same columns share a statement."""
    rows_by_columns = defaultdict(list)
    for pk, values in changes.items():
        rows_by_columns[tuple(values)].append((pk, *map(adapt, values.values())))
    table = model._meta.db_table
    for names, rows in rows_by_columns.items():
        for start in range(0, len(rows), BATCH_SIZE):
            batch = rows[start : start + BATCH_SIZE]
            run(
                f"""UPDATE {table} SET {_assignments_from_given(model, names)}
                FROM (VALUES {", ".join(map(placeholders, batch))}) AS given
                WHERE {table}.id = given.column1""",
                *chain.from_iterable(batch),
            )


@cache
def _assignments_from_given(model: type[models.Model], names: tuple[str, ...]) -> str:
    """Both databases call the columns of VALUES column1, column2 and so on. The first holds the id."""
    connection = connections[DEFAULT_DB_ALIAS]
    types = {field.column: field.db_type(connection) for field in model._meta.concrete_fields}
    assignments = []
    for number, name in enumerate(names, start=2):
        value = f"given.column{number}"
        if connection.vendor == "postgresql":  # It would take JSON, or a column of nulls, for text.
            value = f"CAST({value} AS {types[name]})"
        assignments.append(f"{name} = {value}")
    return ", ".join(assignments)


def insert(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[object]], on_conflict: str
) -> None:
    if rows:
        values = ", ".join([placeholders(names)] * len(rows))
        sql = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES {values} {on_conflict}"
        run(sql, *chain.from_iterable(rows))


def load(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Insert many rows, by each database's fastest way."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    table = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor != "postgresql":
            cursor.executemany(f"INSERT INTO {table} VALUES {placeholders(names)}", rows)
            return
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        nullable = [each.column for each in model._meta.concrete_fields if each.null and each.column in names]
        nulls = f", FORCE_NULL ({', '.join(map(str, nullable))})" if nullable else ""
        data = io.BytesIO(text.getvalue().encode())
        cursor.copy_expert(
            f"COPY {table} FROM STDIN (FORMAT csv, ENCODING 'UTF8'{nulls})", data, _COPY_BUFFER_BYTES
        )


def delete_batch(model: type[models.Model], column: str, value: int) -> bool:
    """Delete a batch of the rows with that value, which nothing may refer to. Return False if none."""
    table = model._meta.db_table
    batch = f"SELECT id FROM {table} WHERE {column} = %s LIMIT {BATCH_SIZE}"
    return bool(run(f"DELETE FROM {table} WHERE id IN ({batch}) RETURNING id", value))


def update_statistics(model: type[models.Model]) -> None:
    """Call it after adding many rows, or PostgreSQL plans as if they were not there.

    After a draw, it would sort all the open items for each lease instead of reading an index in order.
    """
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        run(f"ANALYZE {model._meta.db_table}")
