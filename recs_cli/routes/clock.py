"""Times of day and weekdays, as people type and read them, and time zones."""

import re
from datetime import date, datetime

DAY_MINUTES = 1440
HALF_DAY = 720
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

DAY_PATTERN = r"\b(?:" + "|".join(rf"{d[:2]}(?:{d[2]}[a-z]*)?" for d in WEEKDAYS) + r")\b\.?"
TIME_PATTERN = r"(\d{1,2})(?:[:.h]?([0-5]\d)(?::00)?|h)?\s*(?:([ap])\.?m\b\.?)?"


def parse_time(text: str) -> int:
    """Minutes after midnight of `9`, `09:30`, `9.30` or `5pm`."""
    found = re.fullmatch(TIME_PATTERN, text.strip().lower())
    if not found or int(found[1]) > (12 if found[3] else 24):
        raise ValueError(f"{text!r} is not a time of day, such as 09:30")
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return 60 * hour + int(found[2] or 0)


def parse_date(text: str) -> date | None:
    """The date that is written as `2027-05-14`, or None."""
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        return None
    return day if 1900 < day.year < 9999 else None  # the years that opening hours can have


def parse_weekday(text: str) -> int:
    """0 for Monday, of a weekday's name or an ISO date."""
    if re.fullmatch(DAY_PATTERN, text.strip().lower()):
        return [day[:2] for day in WEEKDAYS].index(text.strip().lower()[:2])
    if day := parse_date(text):
        return day.weekday()
    raise ValueError(f"{text!r} is neither a weekday nor a date such as 2027-05-14")


def clock(minutes: float) -> str:
    """`09:30` for 570; past midnight the hours start again."""
    return "{:02d}:{:02d}".format(*divmod(round(minutes) % DAY_MINUTES, 60))


def time_zone_at(lat: float, lon: float) -> str:
    """The IANA name of the time zone at a position."""
    from opening_hours import OpeningHours

    always = OpeningHours("24/7", coords=(lat, lon), auto_country=False)
    return str(next(always.intervals(datetime(2027, 1, 1)))[0].tzinfo)
