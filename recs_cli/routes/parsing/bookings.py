"""Reads `--must "PLACE@sat 14:00"`: a place, with the day and the time of a ticket."""

import re

from recs_cli.core.errors import UsageError
from recs_cli.routes.clock import DAY_PATTERN, parse_date, parse_time, parse_weekday

_DAY = re.compile(
    rf"(?P<date>\d{{4}}-\d\d-\d\d)t?|(?P<weekday>{DAY_PATTERN})|\bd(?:ay)? ?(?P<number>\d\d?)\b"
    r"|^(?P<bare>\d\d?)[ ,@/]+(?=\d)|(?<=[\dm])[ ,@/]+(?P<last>\d\d?)$"
)
_EXAMPLES = "PLACE@14:00, 'PLACE@day 2 14:00', 'PLACE@sat 14:00' or 'PLACE@2027-05-14 14:00'"


def split_booking(typed: str, first: str | None, days: int) -> tuple[str, int | None, int | None]:
    """The place, the day (from 0) and the time. `first` is the plan's first weekday or date."""
    name, _, when = typed.partition("@")
    when = when.strip().lower()
    if not name.strip() or not re.search(rf"\d|^{DAY_PATTERN}$", when):
        return typed, None, None
    found = _DAY.search(when)
    rest = re.sub(r"\b(at|on)\b|[,@/]", " ", _DAY.sub(" ", when, count=1)).strip()
    try:
        time = parse_time(rest) if rest else None
        if re.fullmatch("[1-7]", rest):
            raise ValueError("a day or an hour?")
        day = _day(found, typed, first) if found else None
    except ValueError:
        raise UsageError(f"Can't read when '{typed}' is. Write {_EXAMPLES}.") from None
    if day is not None and not 0 <= day < days:
        raise UsageError(f"'{typed}' is not on a day of the plan. Check --day and --days.")
    return name.strip(), day, time


def _day(found: re.Match[str], typed: str, first: str | None) -> int:
    if number := found["number"] or found["bare"] or found["last"]:
        return int(number) - 1
    weekday = parse_weekday(found["date"] or found["weekday"])
    booked, begins = parse_date(found["date"] or ""), parse_date(first or "")
    if not first or (booked and not begins):
        example = found["date"] or found["weekday"]
        raise UsageError(f"'{typed}' needs the plan's first day too, as in --day {example}.")
    return (booked - begins).days if booked and begins else (weekday - parse_weekday(first)) % 7
