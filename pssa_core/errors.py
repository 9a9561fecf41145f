"""Errors that a user can act on."""

from typing import Any

_WITHIN = "within"


def gettext_noop(message: str) -> str:
    """Mark a message for the site's translation catalogue."""
    return message


class InputError(ValueError):
    """The input is bad. The template stays apart from its values, so that a caller can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(worded(template, values))
        self.template = template
        self.values = values

    def within(self, name: str) -> "InputError":
        """Return the same error, naming the member of an archive in which it was found."""
        return InputError(self.template, **{**self.values, _WITHIN: name})


def worded(template: str, values: dict[str, Any]) -> str:
    message = template % values
    return f"{values[_WITHIN]}: {message}" if _WITHIN in values else message
