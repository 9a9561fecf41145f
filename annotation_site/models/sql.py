"""Plain SQL, for the places where the ORM would take most of the time: every answer, and every post.

Statements are the same on SQLite and PostgreSQL. A JSON column is read as text.
"""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections, models, transaction

# On SQLite a transaction of this many rows keeps annotators waiting for a few hundredths of a second.
BATCH_SIZE = 2000
_MOST_VALUES_PREPARED = 120  # Larger statements are seldom the same twice.
_MOST_PREPARED = 500
# A plan that was made while a table was small must still be good when it is large.
_AVOIDED = ("seqscan", "bitmapscan", "sort", "hashjoin", "mergejoin")
_BY_INDEX = "".join(f"SET LOCAL enable_{step} = off;" for step in _AVOIDED)
_BY_INDEX += "SET LOCAL jit = off; SET LOCAL plan_cache_mode = force_generic_plan"

Model = TypeVar("Model", bound=models.Model)
_prepared: WeakKeyDictionary[Any, dict[str, str]] = WeakKeyDictionary()
_waiting: ContextVar[list[tuple[str, Sequence[Any]]] | None] = ContextVar("waiting", default=None)


def run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def run_prepared(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    """As `run`. PostgreSQL takes longer to plan a small statement than to run it, so the plan is kept."""
    return run(_planned(sql, values), *values)


def write(sql: str, *values: Any) -> None:
    """As `run_prepared`. Inside `pipelined`, it travels with the next statement."""
    if (waiting := _waiting.get()) is None:
        run_prepared(sql, *values)
    else:
        waiting.append((_planned(sql, values), values))


@contextmanager
def pipelined() -> Iterator[None]:
    """A transaction of small statements. A round trip to PostgreSQL costs more than each of them."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        with transaction.atomic():
            yield
        return
    waiting: list[tuple[str, Sequence[Any]]] = [(_BY_INDEX, ())]

    def send_together(execute: Any, sql: str, values: Any, *rest: Any) -> Any:
        statements = [*waiting, (sql.replace("%", "%%"), ()) if values is None else (sql, values)]
        waiting.clear()
        texts, each_values = zip(*statements, strict=True)
        return execute(";".join(texts), list(chain.from_iterable(each_values)), *rest)

    with transaction.atomic(), connection.execute_wrapper(send_together):
        token = _waiting.set(waiting)
        try:
            yield
        finally:
            _waiting.reset(token)
        if waiting:
            last, values = waiting.pop()
            run(last, *values)


def _planned(sql: str, values: Sequence[Any]) -> str:
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql" or len(values) > _MOST_VALUES_PREPARED:
        return sql
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    calls = _prepared.setdefault(connection.connection, {})
    if sql not in calls and len(calls) < _MOST_PREPARED:
        numbered = sql % tuple(f"${number + 1}" for number in range(len(values)))
        run(f"PREPARE plan{len(calls)} AS {numbered}")
        calls[sql] = f"EXECUTE plan{len(calls)} {placeholders(values)}"
    return calls.get(sql, sql)


def placeholders(values: Collection[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def adapt(value: object) -> Any:
    """A list or a time as this database takes it."""
    if isinstance(value, list | tuple):
        return json.dumps(value)
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    return value


@cache
def columns(model: type[models.Model]) -> str:
    return ", ".join(f"{model._meta.db_table}.{field.column}" for field in model._meta.concrete_fields)


def instance(model: type[Model], row: Sequence[Any]) -> Model:
    """From a row that starts with `columns(model)`."""
    connection, values = connections[DEFAULT_DB_ALIAS], list(row[: len(model._meta.concrete_fields)])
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
    if ids:
        assignments = ", ".join(f"{name} = %s" for name in values)
        sql = f"UPDATE {model._meta.db_table} SET {assignments} WHERE id IN {placeholders(ids)}"
        write(sql, *map(adapt, values.values()), *ids)


def insert(
    model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[object]], on_conflict: str
) -> None:
    if rows:
        values = ", ".join([placeholders(names)] * len(rows))
        sql = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES {values} {on_conflict}"
        write(sql, *chain.from_iterable(rows))


def load(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Insert many rows, by each database's fastest way."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    table = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor != "postgresql":
            cursor.executemany(f"INSERT INTO {table} VALUES {placeholders(names)}", rows)
            return
        csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        nullable = [each.column for each in model._meta.concrete_fields if each.null and each.column in names]
        nulls = f", FORCE_NULL ({', '.join(map(str, nullable))})" if nullable else ""
        data = io.BytesIO(text.getvalue().encode())
        cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv, ENCODING 'UTF8'{nulls})", data, 1 << 16)


def delete_batch(model: type[models.Model], column: str, value: int) -> bool:
    """Delete a batch of the rows with that value, which nothing may refer to. False if there were none."""
    table = model._meta.db_table
    batch = f"SELECT id FROM {table} WHERE {column} = %s LIMIT {BATCH_SIZE}"
    return bool(run(f"DELETE FROM {table} WHERE id IN ({batch}) RETURNING id", value))


def update_statistics(model: type[models.Model]) -> None:
    """After many rows were added. PostgreSQL would plan by the old numbers for up to a minute."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        run(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table}")
