"""The lock on a project."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from annotation_site.models import Project, sql


@contextmanager
def locked(project_id: int) -> Iterator[Project]:
    """Open a transaction in which nobody else changes this project's plan or queue."""
    # SQLite has one writer at a time instead of row locks. NO KEY lets an import insert posts meanwhile.
    lock = "FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    with transaction.atomic():
        rows = sql.run(
            f"SELECT {sql.columns(Project)} FROM annotation_site_project WHERE id = %s {lock}", project_id
        )
        if not rows:
            raise Project.DoesNotExist
        yield sql.instance(Project, rows[0])
