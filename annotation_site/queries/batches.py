from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.db.models.expressions import Combinable

BATCH_SIZE = 10_000


def in_batches(rows: QuerySet[Any], *fields: str | Combinable) -> Iterator[list[tuple[Any, ...]]]:
    """Tuples of the id and these fields, in id order. No cursor stays open while the caller works."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:BATCH_SIZE]):
        last = batch[-1][0]
        yield batch
