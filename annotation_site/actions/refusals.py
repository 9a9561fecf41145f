"""The refusals that several actions share. A refusal is a ValidationError, worded for the user."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from annotation_site.models import Project
from pssa_core.errors import InputError, worded


@contextmanager
def as_refusal() -> Iterator[None]:
    """Pass the library's complaint about some input on to the user, in their language."""
    try:
        yield
    except InputError as error:
        raise ValidationError(worded(gettext(error.template), error.values)) from error


def validated_labels(project: Project, labels: Sequence[str]) -> list[str]:
    """Return the labels in the project's order, or refuse them if they are not a possible answer."""
    if not project.label_set.allows(labels):
        raise ValidationError(gettext("Choose one label, or several that can be chosen together."))
    return project.label_set.ordered(labels)
