"""Which tables are PSSA's, in a database that may hold other people's too."""

from collections.abc import Iterator

from django.core.management import CommandError
from django.db import InternalError, connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ModelState, ProjectState

from annotation_site.models import sql


def drop() -> None:
    present = _names().intersection(connection.introspection.table_names())
    quoted = [connection.ops.quote_name(name) for name in sorted(present)]
    if connection.vendor == "sqlite":
        for name in quoted:
            sql.run(f"DROP TABLE {name}")
    elif quoted:
        _drop_together(quoted)


def _drop_together(quoted: list[str]) -> None:
    """Then they need no CASCADE, which would take other people's views and foreign keys with them."""
    try:
        sql.run(f"DROP TABLE {', '.join(quoted)}")
    except InternalError as error:
        diagnosis = getattr(error.__cause__, "diag", None)
        if diagnosis is None or diagnosis.sqlstate != "2BP01":  # dependent_objects_still_exist
            raise
        dependents = "; ".join(diagnosis.message_detail.splitlines())
        raise CommandError(
            f"Nothing was changed. Remove what depends on PSSA's tables: {dependents}"
        ) from error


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
            yield field.db_table or f"{table}_{name}"
