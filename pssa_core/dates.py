"""Dates as posts' files write them."""

import re
import unicodedata
from datetime import datetime, timedelta, timezone

from dateutil import parser

JAPAN = timezone(timedelta(hours=9))
_JAPANESE = str.maketrans({"年": "/", "月": "/", "日": " ", "時": ":", "分": ":", "秒": ""})
# Without a year in front, 03/04/2026 could be March or April. A month's name settles it.
_UNAMBIGUOUS = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d|(?=.*\b[A-Za-z]{3,9}\b).*\b\d{4}\b")


def parse_date(text: str) -> datetime | None:
    """None if it cannot be read with certainty. A time without a zone is Japan's."""
    try:
        moment = _parse(text.strip())
    except (ValueError, OverflowError):
        return None
    if moment is None or not 1900 < moment.year < 2200:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=JAPAN)


def _parse(text: str) -> datetime | None:
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), JAPAN)
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", text):  # Excel's count of days, from a cell that lost its format
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))
    plain = re.sub(r"\(.\)", "", unicodedata.normalize("NFKC", text[:100])).translate(_JAPANESE).strip(": ")
    # Most spellings come down to ISO's, which the standard library reads far faster.
    padded = re.sub(r"(?<![\d.])(\d)(?!\d)", r"0\1", " ".join(plain.replace("/", "-").split()))
    try:
        return datetime.fromisoformat(padded)
    except ValueError:
        if not _UNAMBIGUOUS.match(plain):
            return None
    # What the text leaves out comes from the default, so two defaults agree only on a whole date.
    first, second = (
        parser.parse(plain, default=datetime(2000, n, n), tzinfos={"JST": JAPAN}) for n in (1, 3)
    )
    return first if first == second else None
