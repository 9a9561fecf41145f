"""Read dates in the many ways that files of posts write them."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone

from dateutil import parser

JAPAN = timezone(timedelta(hours=9))
_JAPANESE = str.maketrans({"年": "/", "月": "/", "日": " ", "時": ":", "分": ":", "秒": ""})
# Without a year in front, 03/04/2026 could be March or April. A month's name settles it.
_UNAMBIGUOUS = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|(?=.*\b[A-Za-z]{3,9}\b).*\b\d{4}\b")
_UNIX_TIME = re.compile(r"(\d{10})(\d{3})?")  # seconds, and perhaps milliseconds
_EXCEL_DAYS = re.compile(r"[3-6]\d{4}(\.\d+)?")  # from a cell that lost its format
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_SECONDS_A_DAY = 86_400
_WEEKDAY = re.compile(r"\(.\)")
_LONE_DIGIT = re.compile(r"(?<![\d.])(\d)(?!\d)")
_LIKELY_YEARS = range(1901, 2200)
_MAX_LENGTH = 100


def parse_date(text: str) -> datetime | None:
    """Return the moment, or None if it cannot be read with certainty. A time without a zone is Japan's."""
    try:
        moment = _parse(text.strip())
    except (ValueError, OverflowError):
        return None
    if moment is None or moment.year not in _LIKELY_YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=JAPAN)


def _parse(text: str) -> datetime | None:
    if unix_time := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix_time[1]), JAPAN)
    if _EXCEL_DAYS.fullmatch(text):
        return _EXCEL_DAY_ZERO + timedelta(seconds=round(float(text) * _SECONDS_A_DAY))
    plain = unicodedata.normalize("NFKC", text[:_MAX_LENGTH])
    plain = _WEEKDAY.sub("", plain).translate(_JAPANESE).strip(": ")
    # Most spellings come down to ISO's, which the standard library reads far faster.
    dashed = " ".join(plain.replace("/", "-").split())
    try:
        return datetime.fromisoformat(_LONE_DIGIT.sub(r"0\1", dashed))
    except ValueError:
        return _parse_freely(plain) if _UNAMBIGUOUS.match(plain) else None


def _parse_freely(text: str) -> datetime | None:
    # What the text leaves out comes from the default, so two defaults agree only on a whole date.
    first = parser.parse(text, default=datetime(2000, 1, 1), tzinfos={"JST": JAPAN})
    second = parser.parse(text, default=datetime(2000, 3, 3), tzinfos={"JST": JAPAN})
    return first if first == second else None
