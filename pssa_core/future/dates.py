"""Dates in a text, part by part, against the day on which it was posted."""

import re
from datetime import date

import numpy as np
from numpy.typing import NDArray

WEEKDAYS = "月火水木金土日"
WIDTH = 9 + len(WEEKDAYS)  # past, now and future for each of year, month and day; then the weekdays

_NUMBER = "[0-9〇一二三四五六七八九十]"
_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018, "": 0}
_LENGTH = "(?![間後前目分中]|[ぶ振]り)"  # 3日間 and 3日後 name no date.
_PARTS = re.compile(
    rf"(?<![\d/.])(?:(?P<y>\d{{4}})[/.-])?(?P<m>\d\d?)(?(y)[/.-]|/)(?P<d>\d\d?)(?![\d/])"
    rf"|(?<!{_NUMBER})(?:(?P<era>昭和|平成|令和)?(?P<year>{_NUMBER}{{1,4}}|元)年"
    rf"|(?P<month>{_NUMBER}{{1,2}})月|(?P<day>(?!一日){_NUMBER}{{1,3}})日){_LENGTH}"
)
_WEEKDAY = re.compile(rf"([{WEEKDAYS}])曜|\(([{WEEKDAYS}])\)")
_DIGITS = str.maketrans("〇一二三四五六七八九元", "01234567891")


def date_counts(text: str, posted: date | None) -> NDArray[np.float64]:
    """Each part is compared by itself, since a text seldom gives all three. Weekdays need no `posted`."""
    counts = np.zeros(WIDTH)
    for named, bracketed in _WEEKDAY.findall(text):
        counts[9 + WEEKDAYS.index(named or bracketed)] += 1
    for match in _PARTS.finditer(text) if posted else ():
        year = _number(match["y"] or match["year"]) + _ERAS[match["era"] or ""]
        month, day = _number(match["m"] or match["month"]), _number(match["d"] or match["day"])
        if posted and month <= 12 and day <= 31:
            parts = zip(
                (year if year > 1000 else 0, month, day), (posted.year, posted.month, posted.day), strict=True
            )
            for at, (value, own) in enumerate(parts):
                counts[3 * at + 1 + np.sign(value - own)] += value > 0
    return counts


def _number(text: str | None) -> int:
    tens, mark, units = (text or "0").translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(units.replace("十", "") or 0) if mark else int(tens)
