"""The formatter that keeps secrets and posts out of the logs, and the filter for undefined variables."""

import logging
import re
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError

_SECRET = re.compile(
    r"(/(?:work|join|login/\d+)/)[^\s/]+"  # the secret in a link
    r"|(://[^\s:/@]*:)[^\s@]+(?=@)"  # the password in a service's address
    r"|\b[0-9a-f]{40}\b"  # a token by itself
)
# The messages of other errors may quote the value that caused them.
_SAFE_TO_QUOTE = (OSError, OperationalError, InterfaceError, ImportError, AttributeError, NameError)


class DiscreetFormatter(logging.Formatter):
    """Logs are passed around, so they must hold neither secrets nor posts."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own.
        if record.name == "celery.app.trace" and isinstance(record.args, dict) and record.exc_info:
            record.args = {**record.args, "exc": "see below"}  # Celery quotes a failed task's error whole.
        return _SECRET.sub(r"\1\2…", super().format(record))

    def formatException(self, exc_info: Any) -> str:
        _, error, frames = exc_info
        message = "(message withheld)"
        if isinstance(error, _SAFE_TO_QUOTE):
            message = str(error).partition("\n")[0]
        stack = "".join(traceback.format_tb(frames))
        return f"{stack}{type(error).__name__}: {message}"


class UndefinedVariables(logging.Filter):
    """Log an undefined template variable as an error. Django shows nothing, which hides a wrong page."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno > logging.DEBUG:
            return True
        error = record.exc_info[1] if record.exc_info else None
        is_missing_relation = getattr(error, "silent_variable_failure", False)
        is_in_a_widget = "in template 'django/" in record.getMessage()  # Django's own templates rely on it.
        record.levelno = logging.ERROR
        record.levelname = "ERROR"
        return not is_missing_relation and not is_in_a_widget
