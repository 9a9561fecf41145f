"""Compare the dates in a text, part by part, with the day on which it was posted."""

import re
from datetime import date

import numpy as np
from numpy.typing import NDArray

WEEKDAYS = "月火水木金土日"
_TENSES = 3  # past, present and future
_PART_COLUMNS = 3 * _TENSES  # for the year, the month and the day
_LEAST_FULL_YEAR = 1001  # A smaller number is a length of time, or lacks its era.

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
    """Count the past, present and future years, months and days, and then each weekday.

    Each part is compared by itself, since a text seldom gives all three. Weekdays need no `posted`.
    """
    counts = np.zeros(_PART_COLUMNS + len(WEEKDAYS))
    for named, bracketed in _WEEKDAY.findall(text):
        counts[_PART_COLUMNS + WEEKDAYS.index(named or bracketed)] += 1
    if posted is None:
        return counts
    today = (posted.year, posted.month, posted.day)
    for match in _PARTS.finditer(text):
        for part, value in enumerate(_year_month_day(match)):
            if value:
                tense = 1 + np.sign(value - today[part])
                counts[_TENSES * part + tense] += 1
    return counts


def _year_month_day(match: re.Match[str]) -> tuple[int, int, int]:
    """A part that is not given is 0, and so is every part of an impossible date."""
    year = _number(match["y"] or match["year"]) + _ERAS[match["era"] or ""]
    month = _number(match["m"] or match["month"])
    day = _number(match["d"] or match["day"])
    if month > 12 or day > 31:
        return 0, 0, 0
    if year < _LEAST_FULL_YEAR:
        return 0, month, day
    return year, month, day


def _number(text: str | None) -> int:
    """Read digits or kanji, such as 25, 二五 or 二十五."""
    digits = (text or "0").translate(_DIGITS)
    if "十" not in digits:
        return int(digits)
    tens, _, units = digits.partition("十")
    return 10 * int(tens or 1) + int(units.replace("十", "") or 0)
