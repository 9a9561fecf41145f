"""Counts over time, by day, week, month or year, whichever suits their span."""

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
    undated = by_day.get(None, 0)
    days = [day for day in by_day if day]
    if not days:
        return Volume("day", [], undated)
    first = min(days)
    span = (max(days) - first).days + 1
    unit = _unit_for(span)
    counts: Counter[date] = Counter()
    for offset in range(span):
        day = first + timedelta(days=offset)
        counts[_start_of(day, unit)] += by_day.get(day, 0)
    return Volume(unit, list(counts.items()), undated)


def _unit_for(span: int) -> str:
    """Return the shortest unit that needs no more than _MOST_BARS for so many days."""
    for unit, days in _DAYS_OF_UNIT.items():
        if span <= _MOST_BARS * days:
            return unit
    return "year"


def _start_of(day: date, unit: str) -> date:
    if unit == "year":
        return day.replace(month=1, day=1)
    if unit == "month":
        return day.replace(day=1)
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day
