"""Which tables are PSSA's, in a database that may hold other people's too."""

import re
from collections.abc import Iterator

from django.core.management import CommandError
from django.db import InternalError, connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ModelState, ProjectState

from annotation_site.models import sql

_DEPENDENT_OBJECTS_STILL_EXIST = "2BP01"  # PostgreSQL's error code
_SOURCE_TABLE = re.compile(r"\b(?:FROM|JOIN|REFERENCES)\W+(\w+)", re.IGNORECASE)


def drop() -> None:
    """Refuse if somebody else's view or foreign key depends on them."""
    present = _names().intersection(connection.introspection.table_names())
    if connection.vendor == "sqlite":
        _drop_on_sqlite(present)
    elif present:
        _drop_on_postgresql(present)


def _drop_on_postgresql(tables: set[str]) -> None:
    """Dropped together they need no CASCADE, which would take other people's objects with them."""
    try:
        sql.run(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))}")
    except InternalError as error:
        diagnosis = getattr(error.__cause__, "diag", None)
        if diagnosis is None or diagnosis.sqlstate != _DEPENDENT_OBJECTS_STILL_EXIST:
            raise
        raise _refusal(diagnosis.message_detail.splitlines()) from error


def _drop_on_sqlite(tables: set[str]) -> None:
    """SQLite keeps no list of what depends on a table, but it keeps the statements that made everything."""
    objects = sql.run("SELECT type, name, tbl_name, sql FROM sqlite_master WHERE sql IS NOT NULL")
    dependents = [
        f"{kind} {name}"
        for kind, name, table, statement in objects
        if table not in tables and tables.intersection(_SOURCE_TABLE.findall(statement))
    ]
    if dependents:
        raise _refusal(dependents)
    for table in tables:
        sql.run(f"DROP TABLE {connection.ops.quote_name(table)}")


def _refusal(dependents: list[str]) -> CommandError:
    return CommandError(f"Nothing was changed. Remove what depends on PSSA's tables: {'; '.join(dependents)}")


def _names() -> set[str]:
    """Every table that any migration makes, including those that a later one drops."""
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        return set()  # PSSA has never been here, so even an `auth_user` is someone else's.
    names = {MigrationRecorder.Migration._meta.db_table}
    state = ProjectState()
    for migration, _backwards in executor.migration_plan(
        executor.loader.graph.leaf_nodes(), clean_start=True
    ):
        migration.mutate_state(state, preserve=False)
        for model in state.models.values():
            names.update(_tables_of(model))
    return names


def _tables_of(model: ModelState) -> Iterator[str]:
    table = model.options.get("db_table") or f"{model.app_label}_{model.name_lower}"
    yield table
    for name, field in model.fields.items():
        if isinstance(field, models.ManyToManyField) and not field.remote_field.through:
            _name, _path, _arguments, options = field.deconstruct()
            yield options.get("db_table") or f"{table}_{name}"
