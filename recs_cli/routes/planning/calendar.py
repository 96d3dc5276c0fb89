"""When places are open on the days of a plan, with seasons, public holidays and the sun."""

from collections import Counter
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from opening_hours import OpeningHours, State

from recs_cli.routes.clock import DAY_MINUTES, parse_date, parse_weekday, time_zone_at
from recs_cli.routes.parsing.hour_words import DAWN
from recs_cli.routes.parsing.opening_hours import Hours, read_hours
from recs_cli.storage.cache import cached

Windows = tuple[tuple[int, int], ...]  # (opens, closes), in minutes after the day's midnight

ALWAYS: Windows = ((0, 2 * DAY_MINUTES),)
_SOME_MONDAY = date(2027, 1, 11)  # a plan without a date samples the weeks of this year


class Calendar:
    """The days of one plan in one city. `first` is a date, a weekday or None."""

    def __init__(self, first: str | None, lat: float, lon: float) -> None:
        self.first_date = parse_date(first) if first else None
        self.first_weekday = parse_weekday(first) if first else None
        self.position = round(lat, 2), round(lon, 2)

    def date(self, day: int) -> date | None:
        return self.first_date and self.first_date + timedelta(day)

    def weekday(self, day: int) -> int | None:
        return None if self.first_weekday is None else (self.first_weekday + day) % 7

    def windows(self, text: str, day: int) -> Windows:
        """When a place with these hours is open, on a day and in the night after it.

        Hours that are missing or unread count as always open.
        """
        if not (hours := read_hours(text)):
            return ALWAYS
        if not (when := self.date(day)):
            weekday = self.weekday(day)
            return _usual(usual_week(hours)) if weekday is None else usual_week(hours)[weekday]
        expression = hours.expression(self.is_holiday(day))
        if hours.follows_sun or "PH" in expression.upper():
            return _local_windows(expression, when, self.position, hours.follows_sun)
        return _windows(OpeningHours(expression), when)

    def is_holiday(self, day: int) -> bool:
        when = self.date(day)
        return bool(when and _local_windows("PH", when, self.position, length=1))

    @property
    def knows_holidays(self) -> bool:
        """Whether the library has the country's public holidays for the plan's year."""
        new_year = self.first_date and self.first_date.replace(month=1, day=1)
        return bool(new_year and _local_windows("PH", new_year, self.position, length=365))

    def time_zone(self) -> str:
        """The city's IANA time zone."""
        return time_zone_at(*self.position)


@lru_cache(4096)
def usual_week(hours: Hours) -> tuple[Windows, ...]:
    """Each weekday's windows in most of the weeks in which it opens at all. Monday is first."""
    rules = OpeningHours(hours.expression())
    mondays = (_SOME_MONDAY + timedelta(weeks=n) for n in range(0, 52 if hours.seasonal else 1, 4))
    weeks = [_windows(rules, monday, 8) for monday in mondays]
    return tuple(_usual(tuple(_on_day(week, day) for week in weeks)) for day in range(7))


def _on_day(week: Windows, day: int) -> Windows:
    """The part of a week's windows that falls on one day and the night after it."""
    midnight = day * DAY_MINUTES
    return tuple(
        (max(opens - midnight, 0), min(closes - midnight, 2 * DAY_MINUTES))
        for opens, closes in week
        if closes > midnight and opens < midnight + DAY_MINUTES + DAWN
    )


def opens_by_day(windows: Windows) -> bool:
    """Whether a day has more than the end of the night before, or the start of the next day."""
    return any(opens < DAY_MINUTES and (opens or closes > DAWN + 60) for opens, closes in windows)


def _usual(days: tuple[Windows, ...]) -> Windows:
    counts = Counter(filter(opens_by_day, days)) or Counter(days)
    return counts.most_common(1)[0][0]


@lru_cache(4096)
def _local_windows(
    expression: str, day: date, position: tuple[float, float], sun: bool = False, length: int = 2
) -> Windows:
    """Windows that depend on where one is. Kept, as the library is slow to load its world maps."""

    def find() -> dict[str, Any]:
        rules = OpeningHours(expression, coords=position, auto_timezone=sun)
        return {"windows": _windows(rules, day, length)}

    found = cached("routes/windows", [expression, str(day), position, length], find)
    return tuple((opens, closes) for opens, closes in found["windows"])


def _windows(rules: OpeningHours, day: date, length: int = 2) -> Windows:
    midnight = datetime.combine(day, time())

    def minutes(moment: datetime | None) -> int:
        since = moment.replace(tzinfo=None) - midnight if moment else timedelta(length)
        return round(since.total_seconds() / 60)

    spans = rules.intervals(midnight, midnight + timedelta(length))
    latest = max(length - 1, 1) * DAY_MINUTES + DAWN
    found = ((minutes(a), minutes(b)) for a, b, state, _ in spans if state == State.OPEN)
    return tuple((opens, closes) for opens, closes in found if opens < latest)
