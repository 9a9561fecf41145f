"""Errors that a user can act on."""

from typing import Any

_WITHIN = "within"


def gettext_noop(message: str) -> str:
    """Mark a message for the site's translation catalogue."""
    return message


class InputError(ValueError):
    """Bad input. The template stays apart from its values, so that a caller can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(worded(template, values))
        self.template = template
        self.values = values

    def within(self, name: str) -> "InputError":
        """The same, in a member of an archive."""
        return InputError(self.template, **{**self.values, _WITHIN: name})


def worded(template: str, values: dict[str, Any]) -> str:
    return (f"{values[_WITHIN]}: " if _WITHIN in values else "") + template % values
