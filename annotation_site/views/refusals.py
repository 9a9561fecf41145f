"""The showing of an action's refusal as a message on the next page."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Show an action's refusal on the next page. The rest of the block is skipped."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
