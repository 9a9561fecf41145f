from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from pssa_core.errors import InputError


@contextmanager
def as_refusal() -> Iterator[None]:
    """Pass the library's complaint about some input on to the user, in their language."""
    try:
        yield
    except InputError as error:
        raise ValidationError(gettext(error.template) % error.values) from error
