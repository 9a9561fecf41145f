"""Errors that a user can act on."""


def gettext_noop(message: str) -> str:
    """Mark a message for the site's translation catalogue."""
    return message


class InputError(ValueError):
    """Bad input. The template stays apart from its values, so that a caller can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values
