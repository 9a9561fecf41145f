from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.db.models.expressions import Combinable

BATCH_SIZE = 10_000

Value = TypeVar("Value")


def in_batches(
    rows: QuerySet[Any], *fields: str | Combinable, size: int = BATCH_SIZE
) -> Iterator[list[tuple[Any, ...]]]:
    """Tuples of the id and these fields, in id order. No cursor stays open while the caller works."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:size]):
        last = batch[-1][0]
        yield batch
        if len(batch) < size:
            return


def in_lists(values: Iterable[Value], size: int = BATCH_SIZE) -> Iterator[list[Value]]:
    left = iter(values)
    while some := list(islice(left, size)):
        yield some
