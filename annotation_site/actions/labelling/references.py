"""How a lease or an answer names what it is about."""

from collections.abc import Iterable
from typing import NamedTuple


class Reference(NamedTuple):
    """It names an `Item`, or a `Check` of any kind. Annotators are not told which."""

    id: int
    is_check: bool = False

    @classmethod
    def of_assignment(cls, item_id: int | None, check_id: int | None) -> "Reference":
        """Return the one of the two that the assignment has."""
        if item_id is not None:
            return cls(item_id)
        assert check_id is not None
        return cls(check_id, is_check=True)


def item_ids(references: Iterable[Reference]) -> list[int]:
    return [each.id for each in references if not each.is_check]


def check_ids(references: Iterable[Reference]) -> list[int]:
    return [each.id for each in references if each.is_check]
