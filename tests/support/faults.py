"""Every test fails on an error in a site's log: a 5xx reply, an undefined template variable or a crashed job.

A test that causes one on purpose names it: `@pytest.mark.causes("Service Unavailable")`.
"""

import logging
import re

_ERROR_LINE = re.compile(r"^\S+ \S+ (?:ERROR|CRITICAL) (.*)", re.MULTILINE)
_ANSWERS_BY_DESIGN = ["Service Unavailable: /health/"]

seen = []  # in the test that is running


class Collector(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)

    def emit(self, record):
        error = type(record.exc_info[1]).__name__ if record.exc_info else ""
        seen.append(f"{record.name}: {record.getMessage()} {error}")


def collect_from(log):
    seen.extend(_ERROR_LINE.findall(log))


def unexpected(test):
    causes = [*_ANSWERS_BY_DESIGN, *(text for marker in test.iter_markers("causes") for text in marker.args)]
    return sorted({fault for fault in seen if not any(text in fault for text in causes)})
