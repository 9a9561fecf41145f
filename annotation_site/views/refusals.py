from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show an action's refusal on the next page. The rest of the block is skipped."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


def chosen(candidates: Any, pk: str) -> Any:
    """The one whose button was pressed."""
    return get_object_or_404(candidates, pk=pk[:20] if pk.isdecimal() else None)
