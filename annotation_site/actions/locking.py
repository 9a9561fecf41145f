from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotation_site.models import Project


@contextmanager
def locked(project_id: int) -> Iterator[Project]:
    """A transaction in which nobody else changes this project's plan or queue.

    SQLite ignores the row lock, and has one writer at a time instead. `no_key` lets imports go on.
    """
    with transaction.atomic():
        yield Project.objects.select_for_update(no_key=True).get(pk=project_id)
