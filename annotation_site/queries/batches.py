"""The reading of many rows or values a few thousand at a time, which keeps memory and statements small."""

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
    """Yield lists of tuples of the id and these fields, in the order of the ids.

    No cursor stays open while the caller works.
    """
    in_order = rows.order_by("pk").values_list("pk", *fields)
    last_id = 0
    while batch := list(in_order.filter(pk__gt=last_id)[:size]):
        last_id = batch[-1][0]
        yield batch
        if len(batch) < size:
            return


def in_lists(values: Iterable[Value], size: int = BATCH_SIZE) -> Iterator[list[Value]]:
    """Yield the values in lists of at most `size`."""
    remaining = iter(values)
    while some := list(islice(remaining, size)):
        yield some
