"""Counts over time, in periods that suit their span."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

_MOST_BARS = 100
_DAYS_OF_UNIT = {"day": 1, "week": 7, "month": 30}


@dataclass(frozen=True)
class Volume:
    unit: str  # day, week, month or year
    counts: list[tuple[date, int]]  # by each period's first day, with no period left out
    undated: int


def volume(by_day: Mapping[date | None, int]) -> Volume:
    days = [day for day in by_day if day]
    span = (max(days) - min(days)).days + 1 if days else 0
    unit = next((unit for unit, length in _DAYS_OF_UNIT.items() if span <= _MOST_BARS * length), "year")
    first = min(days, default=date.min)
    counts: Counter[date] = Counter()
    for day in (first + timedelta(after) for after in range(span)):
        counts[_start_of(day, unit)] += by_day.get(day, 0)
    return Volume(unit, list(counts.items()), by_day.get(None, 0))


def _start_of(day: date, unit: str) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(month=1 if unit == "year" else day.month, day=1)
