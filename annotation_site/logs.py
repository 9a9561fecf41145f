"""Logs are passed around, so they hold neither links nor posts."""

import logging
import re
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError

_SECRET = re.compile(r"(/(?:work|join|login/\d+)/)[^\s/]+|(://[^\s:/@]*:)[^\s@]+(?=@)|\b[0-9a-f]{40}\b")
# The messages of other errors may quote the value that caused them.
_SAFE_TO_QUOTE = (OSError, OperationalError, InterfaceError, ImportError, AttributeError, NameError)


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own.
        return _SECRET.sub(r"\1\2…", super().format(record))

    def formatException(self, exc_info: Any) -> str:
        _, error, frames = exc_info
        message = str(error).partition("\n")[0] if isinstance(error, _SAFE_TO_QUOTE) else "(message withheld)"
        return f"{''.join(traceback.format_tb(frames))}{type(error).__name__}: {message}"


class UndefinedVariables(logging.Filter):
    """Logs an undefined template variable as an error. Django shows nothing, which hides a wrong page."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno > logging.DEBUG:
            return True
        error = record.exc_info[1] if record.exc_info else None
        is_missing_relation = getattr(error, "silent_variable_failure", False)
        is_in_a_widget = "in template 'django/" in record.getMessage()  # Django's own templates rely on it.
        record.levelno, record.levelname = logging.ERROR, "ERROR"
        return not is_missing_relation and not is_in_a_widget
